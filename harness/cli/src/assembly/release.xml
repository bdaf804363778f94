<?xml version="1.0" encoding="UTF-8"?>
<!-- The release archive. Files keep their paths in the source tree, so that the manual's commands work in both. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>release</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <scope>runtime</scope>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </dependencySet>
  </dependencySets>

  <fileSets>
    <fileSet>
      <directory>../..</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>README.md</include>
        <include>LICENSE</include>
        <include>CHANGELOG.md</include>
        <include>docs/**</include>
        <include>workloads/**</include>
        <include>switch-p4/programs/*.p4</include>
        <include>switch-p4/programs/tests/*</include>
      </includes>
      <!-- What running the example cluster leaves beside its file. -->
      <excludes>
        <exclude>workloads/*.run/**</exclude>
        <exclude>workloads/data/**</exclude>
      </excludes>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
  </fileSets>

  <files>
    <file>
      <source>../../bin/ycsb</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>${project.build.directory}/commit</source>
      <outputDirectory>lib</outputDirectory>
      <fileMode>0644</fileMode>
    </file>

    <!-- A Maven repository with the interface for bindings and engines. -->
    <file>
      <source>../../pom.xml</source>
      <outputDirectory>maven/io/reachbench/reachbench/${project.version}</outputDirectory>
      <destName>reachbench-${project.version}.pom</destName>
      <fileMode>0644</fileMode>
    </file>
    <file>
      <source>../../core/api/pom.xml</source>
      <outputDirectory>maven/io/reachbench/reachbench-api/${project.version}</outputDirectory>
      <destName>reachbench-api-${project.version}.pom</destName>
      <fileMode>0644</fileMode>
    </file>
    <file>
      <source>../../core/api/target/reachbench-api-${project.version}.jar</source>
      <outputDirectory>maven/io/reachbench/reachbench-api/${project.version}</outputDirectory>
      <fileMode>0644</fileMode>
    </file>
    <file>
      <source>../../core/api/target/reachbench-api-${project.version}-sources.jar</source>
      <outputDirectory>maven/io/reachbench/reachbench-api/${project.version}</outputDirectory>
      <fileMode>0644</fileMode>
    </file>
  </files>
</assembly>
