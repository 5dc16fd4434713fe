<linker>
  <!-- Json.NET fills these classes by reflection, so a build must not strip their fields. -->
  <assembly fullname="Levelwright" preserve="all"/>
</linker>
