<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="Keep" tilewidth="16" tileheight="16" tilecount="156" columns="12">
 <image source="keep.png" width="192" height="208"/>
 <tile id="36" type="wall"/>
 <tile id="48" type="floor"/>
 <tile id="49" type="floor"/>
 <tile id="50" type="floor"/>
 <tile id="51" type="floor" probability="0.15"/>
 <tile id="52" type="floor" probability="0.08"/>
 <tile id="53" type="floor" probability="0.06"/>
 <tile id="54" type="floor"><properties><property name="role" value="shop"/></properties></tile>
 <tile id="55" type="floor"><properties><property name="role" value="shop"/></properties></tile>
 <tile id="56" type="floor"><properties><property name="role" value="shop"/></properties></tile>
 <tile id="57" type="floor"><properties><property name="role" value="treasure"/></properties></tile>
 <tile id="58" type="floor" probability="0.2"><properties><property name="role" value="treasure"/></properties></tile>
 <tile id="60" type="floor"><properties><property name="role" value="start"/></properties></tile>
 <tile id="61" type="floor"><properties><property name="role" value="start"/></properties></tile>
 <tile id="62" type="floor" probability="0.15"><properties><property name="role" value="start"/></properties></tile>
 <tile id="63" type="floor"><properties><property name="role" value="boss"/></properties></tile>
 <tile id="64" type="floor"><properties><property name="role" value="boss"/></properties></tile>
 <tile id="65" type="floor" probability="0.15"><properties><property name="role" value="boss"/></properties></tile>
 <tile id="66" type="floor"><properties><property name="role" value="secret"/></properties></tile>
 <tile id="67" type="floor"><properties><property name="role" value="secret"/></properties></tile>
 <tile id="68" type="floor" probability="0.15"><properties><property name="role" value="secret"/></properties></tile>
 <tile id="69" type="floor"><properties><property name="role" value="rest"/></properties></tile>
 <tile id="70" type="floor"><properties><property name="role" value="rest"/></properties></tile>
 <tile id="71" type="floor" probability="0.15"><properties><property name="role" value="rest"/></properties></tile>
 <tile id="72" type="door"/>
 <tile id="73" type="door_across"/>
 <tile id="74" type="entrance"/>
 <tile id="75" type="exit"/>
 <tile id="76" type="obstacle"/>
 <tile id="77" type="chest"/>
 <tile id="78" type="health"/>
 <tile id="79" type="ammo"/>
 <tile id="80" type="nest"/>
 <tile id="81" type="player"/>
 <tile id="82" type="torch"/>
 <tile id="83" type="spikes"/>
 <tile id="84" type="dive_bomber"/>
 <tile id="85" type="dodger"/>
 <tile id="86" type="shy_inquisitor"/>
 <tile id="87" type="hitman"/>
 <tile id="88" type="slime"/>
 <tile id="89" type="turret"/>
 <tile id="90" type="warden"/>
 <tile id="91" type="stall"/>
 <tile id="92" type="potion"/>
 <tile id="93" type="charm"/>
 <tile id="94" type="font"/>
 <tile id="144" type="wall"><properties><property name="role" value="boss"/></properties></tile>
 <wangsets>
  <wangset name="Stone" type="mixed" tile="-1">
   <wangcolor name="Wall" color="#7d869c" tile="-1" probability="1"/>
   <wangtile tileid="0" wangid="0,0,0,0,1,0,0,0"/>
   <wangtile tileid="1" wangid="0,0,1,0,1,0,0,0"/>
   <wangtile tileid="2" wangid="0,0,1,0,1,0,1,0"/>
   <wangtile tileid="3" wangid="0,0,0,0,1,0,1,0"/>
   <wangtile tileid="4" wangid="1,0,1,0,1,0,1,1"/>
   <wangtile tileid="5" wangid="0,0,1,1,1,0,1,0"/>
   <wangtile tileid="6" wangid="0,0,1,0,1,1,1,0"/>
   <wangtile tileid="7" wangid="1,1,1,0,1,0,1,0"/>
   <wangtile tileid="8" wangid="0,0,1,1,1,0,0,0"/>
   <wangtile tileid="9" wangid="1,0,1,1,1,1,1,0"/>
   <wangtile tileid="10" wangid="0,0,1,1,1,1,1,0"/>
   <wangtile tileid="11" wangid="0,0,0,0,1,1,1,0"/>
   <wangtile tileid="12" wangid="1,0,0,0,1,0,0,0"/>
   <wangtile tileid="13" wangid="1,0,1,0,1,0,0,0"/>
   <wangtile tileid="14" wangid="1,0,1,0,1,0,1,0"/>
   <wangtile tileid="15" wangid="1,0,0,0,1,0,1,0"/>
   <wangtile tileid="16" wangid="1,0,1,1,1,0,0,0"/>
   <wangtile tileid="17" wangid="1,1,1,1,1,1,1,0"/>
   <wangtile tileid="18" wangid="1,0,1,1,1,1,1,1"/>
   <wangtile tileid="19" wangid="1,0,0,0,1,1,1,0"/>
   <wangtile tileid="20" wangid="1,1,1,1,1,0,0,0"/>
   <wangtile tileid="21" wangid="1,1,1,0,1,1,1,0"/>
   <wangtile tileid="23" wangid="1,0,1,0,1,1,1,1"/>
   <wangtile tileid="24" wangid="1,0,0,0,0,0,0,0"/>
   <wangtile tileid="25" wangid="1,0,1,0,0,0,0,0"/>
   <wangtile tileid="26" wangid="1,0,1,0,0,0,1,0"/>
   <wangtile tileid="27" wangid="1,0,0,0,0,0,1,0"/>
   <wangtile tileid="28" wangid="1,1,1,0,1,0,0,0"/>
   <wangtile tileid="29" wangid="1,1,1,1,1,0,1,1"/>
   <wangtile tileid="30" wangid="1,1,1,0,1,1,1,1"/>
   <wangtile tileid="31" wangid="1,0,0,0,1,0,1,1"/>
   <wangtile tileid="32" wangid="1,1,1,1,1,0,1,0"/>
   <wangtile tileid="33" wangid="1,1,1,1,1,1,1,1"/>
   <wangtile tileid="34" wangid="1,0,1,1,1,0,1,1"/>
   <wangtile tileid="35" wangid="1,0,0,0,1,1,1,1"/>
   <wangtile tileid="37" wangid="0,0,1,0,0,0,0,0"/>
   <wangtile tileid="38" wangid="0,0,1,0,0,0,1,0"/>
   <wangtile tileid="39" wangid="0,0,0,0,0,0,1,0"/>
   <wangtile tileid="40" wangid="1,0,1,0,1,1,1,0"/>
   <wangtile tileid="41" wangid="1,1,1,0,0,0,1,0"/>
   <wangtile tileid="42" wangid="1,0,1,0,0,0,1,1"/>
   <wangtile tileid="43" wangid="1,0,1,1,1,0,1,0"/>
   <wangtile tileid="44" wangid="1,1,1,0,0,0,0,0"/>
   <wangtile tileid="45" wangid="1,1,1,0,0,0,1,1"/>
   <wangtile tileid="46" wangid="1,1,1,0,1,0,1,1"/>
   <wangtile tileid="47" wangid="1,0,0,0,0,0,1,1"/>
  </wangset>
  <wangset name="Boss" type="mixed" tile="-1">
   <wangcolor name="Wall" color="#7d869c" tile="-1" probability="1"/>
   <wangtile tileid="108" wangid="0,0,0,0,1,0,0,0"/>
   <wangtile tileid="109" wangid="0,0,1,0,1,0,0,0"/>
   <wangtile tileid="110" wangid="0,0,1,0,1,0,1,0"/>
   <wangtile tileid="111" wangid="0,0,0,0,1,0,1,0"/>
   <wangtile tileid="112" wangid="1,0,1,0,1,0,1,1"/>
   <wangtile tileid="113" wangid="0,0,1,1,1,0,1,0"/>
   <wangtile tileid="114" wangid="0,0,1,0,1,1,1,0"/>
   <wangtile tileid="115" wangid="1,1,1,0,1,0,1,0"/>
   <wangtile tileid="116" wangid="0,0,1,1,1,0,0,0"/>
   <wangtile tileid="117" wangid="1,0,1,1,1,1,1,0"/>
   <wangtile tileid="118" wangid="0,0,1,1,1,1,1,0"/>
   <wangtile tileid="119" wangid="0,0,0,0,1,1,1,0"/>
   <wangtile tileid="120" wangid="1,0,0,0,1,0,0,0"/>
   <wangtile tileid="121" wangid="1,0,1,0,1,0,0,0"/>
   <wangtile tileid="122" wangid="1,0,1,0,1,0,1,0"/>
   <wangtile tileid="123" wangid="1,0,0,0,1,0,1,0"/>
   <wangtile tileid="124" wangid="1,0,1,1,1,0,0,0"/>
   <wangtile tileid="125" wangid="1,1,1,1,1,1,1,0"/>
   <wangtile tileid="126" wangid="1,0,1,1,1,1,1,1"/>
   <wangtile tileid="127" wangid="1,0,0,0,1,1,1,0"/>
   <wangtile tileid="128" wangid="1,1,1,1,1,0,0,0"/>
   <wangtile tileid="129" wangid="1,1,1,0,1,1,1,0"/>
   <wangtile tileid="131" wangid="1,0,1,0,1,1,1,1"/>
   <wangtile tileid="132" wangid="1,0,0,0,0,0,0,0"/>
   <wangtile tileid="133" wangid="1,0,1,0,0,0,0,0"/>
   <wangtile tileid="134" wangid="1,0,1,0,0,0,1,0"/>
   <wangtile tileid="135" wangid="1,0,0,0,0,0,1,0"/>
   <wangtile tileid="136" wangid="1,1,1,0,1,0,0,0"/>
   <wangtile tileid="137" wangid="1,1,1,1,1,0,1,1"/>
   <wangtile tileid="138" wangid="1,1,1,0,1,1,1,1"/>
   <wangtile tileid="139" wangid="1,0,0,0,1,0,1,1"/>
   <wangtile tileid="140" wangid="1,1,1,1,1,0,1,0"/>
   <wangtile tileid="141" wangid="1,1,1,1,1,1,1,1"/>
   <wangtile tileid="142" wangid="1,0,1,1,1,0,1,1"/>
   <wangtile tileid="143" wangid="1,0,0,0,1,1,1,1"/>
   <wangtile tileid="145" wangid="0,0,1,0,0,0,0,0"/>
   <wangtile tileid="146" wangid="0,0,1,0,0,0,1,0"/>
   <wangtile tileid="147" wangid="0,0,0,0,0,0,1,0"/>
   <wangtile tileid="148" wangid="1,0,1,0,1,1,1,0"/>
   <wangtile tileid="149" wangid="1,1,1,0,0,0,1,0"/>
   <wangtile tileid="150" wangid="1,0,1,0,0,0,1,1"/>
   <wangtile tileid="151" wangid="1,0,1,1,1,0,1,0"/>
   <wangtile tileid="152" wangid="1,1,1,0,0,0,0,0"/>
   <wangtile tileid="153" wangid="1,1,1,0,0,0,1,1"/>
   <wangtile tileid="154" wangid="1,1,1,0,1,0,1,1"/>
   <wangtile tileid="155" wangid="1,0,0,0,0,0,1,1"/>
   <properties><property name="role" value="boss"/></properties>
  </wangset>
 </wangsets>
</tileset>
