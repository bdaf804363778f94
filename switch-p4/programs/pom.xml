<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.reachbench</groupId>
    <artifactId>reachbench</artifactId>
    <version>0.3.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>reachbench-p4-programs</artifactId>
  <description>The P4 programs, packaged as resources.</description>

  <build>
    <resources>
      <resource>
        <directory>.</directory>
        <targetPath>io/reachbench/p4/programs</targetPath>
        <includes>
          <include>*.p4</include>
        </includes>
      </resource>
    </resources>
  </build>
</project>
