<?xml version="1.0"?>
<opsa-mef name="cooling">
  <define-fault-tree name="Cooling">
    <define-gate name="NoCooling">
      <or>
        <basic-event name="Tank"/>
        <gate name="BothTrains"/>
      </or>
    </define-gate>
    <define-gate name="BothTrains">
      <and>
        <gate name="TrainA"/>
        <gate name="TrainB"/>
      </and>
    </define-gate>
    <define-gate name="TrainA">
      <or>
        <basic-event name="PumpA"/>
        <basic-event name="Power"/>
      </or>
    </define-gate>
    <define-gate name="TrainB">
      <or>
        <basic-event name="PumpB"/>
        <basic-event name="Power"/>
      </or>
    </define-gate>
  </define-fault-tree>
  <model-data>
    <define-parameter name="pump"><float value="0.02"/></define-parameter>
    <define-parameter name="power"><float value="1e-4"/></define-parameter>
    <define-basic-event name="PumpA"><parameter name="pump"/></define-basic-event>
    <define-basic-event name="PumpB"><parameter name="pump"/></define-basic-event>
    <define-basic-event name="Power"><parameter name="power"/></define-basic-event>
    <define-basic-event name="Tank"><float value="1e-6"/></define-basic-event>
  </model-data>
</opsa-mef>
