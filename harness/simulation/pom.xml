<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.reachbench</groupId>
    <artifactId>reachbench</artifactId>
    <version>0.3.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>reachbench-simulation</artifactId>
  <description>A rack in virtual time, whose servers are charged with measured service times.</description>

  <dependencies>
    <dependency>
      <groupId>io.reachbench</groupId>
      <artifactId>reachbench-runtime</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.reachbench</groupId>
      <artifactId>reachbench-results</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
