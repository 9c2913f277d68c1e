<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-wqdesk">
    <comment>wqdesk project</comment>
    <icon name="wqdesk"/>
    <glob pattern="*.wqdesk"/>
  </mime-type>
</mime-info>
