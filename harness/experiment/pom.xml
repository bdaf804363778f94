<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.reachbench</groupId>
    <artifactId>reachbench</artifactId>
    <version>0.3.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>reachbench-experiment</artifactId>
  <description>Configuration, trials, sweeps and rotation.</description>

  <dependencies>
    <dependency>
      <groupId>io.reachbench</groupId>
      <artifactId>reachbench-bindings-stock</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.reachbench</groupId>
      <artifactId>reachbench-report</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.reachbench</groupId>
      <artifactId>reachbench-simulation</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-text</artifactId>
      <version>1.15.0</version>
    </dependency>
  </dependencies>
</project>
