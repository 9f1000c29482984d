<?xml version="1.0" encoding="UTF-8"?>
<launch>
  <systemProperties>
    <property name="file.encoding" value="utf-8"/>
    <property name="org.protege.plugin.dir" value="plugins"/>
  </systemProperties>
  <frameworkProperties>
    <property name="org.osgi.framework.bootdelegation" value="sun.*,com.sun.*,apple.*,com.apple.*"/>
    <property name="org.osgi.framework.system.packages.extra"
              value="javax.xml.parsers,org.xml.sax,org.xml.sax.ext,org.xml.sax.helpers"/>
    <property name="org.osgi.framework.storage.clean" value="onFirstInit"/>
  </frameworkProperties>
  <!-- One element for each start level. -->
  <bundles>
    <search path="bundles"/>
    <bundle name="protege-common.jar"/>
  </bundles>
  <bundles>
    <search path="bundles"/>
    <bundle name="org.osgi.service.log.jar"/>
    <bundle name="org.eclipse.equinox.common.jar"/>
    <bundle name="org.eclipse.equinox.supplement.jar"/>
  </bundles>
  <bundles>
    <search path="bundles"/>
    <bundle name="org.eclipse.equinox.registry.jar"/>
    <bundle name="protege-editor-core.jar"/>
  </bundles>
  <bundles>
    <search path="bundles"/>
  </bundles>
  <bundles>
    <search path="plugins"/>
    <search path="${user.home}/.Protege/plugins"/>
  </bundles>
</launch>
