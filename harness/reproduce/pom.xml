<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.reachbench</groupId>
    <artifactId>reachbench</artifactId>
    <version>0.3.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>reachbench-reproduce</artifactId>
  <description>The FarReach paper's experiments, beside its authors' figures.</description>

  <dependencies>
    <dependency>
      <groupId>io.reachbench</groupId>
      <artifactId>reachbench-experiment</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
