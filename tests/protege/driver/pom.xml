<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.baobabowl</groupId>
    <artifactId>baobab-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../../pom.xml</relativePath>
  </parent>

  <artifactId>driver</artifactId>
  <packaging>bundle</packaging>
  <description>Operates Protégé for the tests. It knows nothing of Baobab's classes.</description>

  <dependencies>
    <dependency>
      <groupId>edu.stanford.protege</groupId>
      <artifactId>protege-editor-owl</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
    </dependency>
  </dependencies>

  <build>
    <finalName>driver</finalName>
    <plugins>
      <plugin>
        <groupId>org.apache.felix</groupId>
        <artifactId>maven-bundle-plugin</artifactId>
        <configuration>
          <instructions>
            <Bundle-Activator>org.baobabowl.driver.Driver</Bundle-Activator>
            <Embed-Dependency>gson;inline=com/**</Embed-Dependency>
            <Export-Package>!*</Export-Package>
            <Private-Package>org.baobabowl.driver</Private-Package>
            <Import-Package>!sun.misc,*</Import-Package>
            <_noimportjava>true</_noimportjava>
          </instructions>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
