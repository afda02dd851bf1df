<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="rheum" tests="{{ walks | map(attribute='checks') | map('length') | sum }}" failures="{{ walks | map(attribute='failures') | sum }}" errors="{{ walks | map(attribute='errors') | sum }}">
{%- for walk in walks %}
  <testsuite name="{{ walk.name }}" tests="{{ walk.checks | length }}" failures="{{ walk.failures }}" errors="{{ walk.errors }}" time="{{ walk.seconds }}">
  {%- for check in walk.checks %}
    <testcase classname="{{ walk.name }}" name="{{ check.name }}" file="{{ walk.name }}">
    {%- if check.status == "failed" %}<failure message="{{ check.message }}">{{ check.message }}</failure>
    {%- elif check.status == "broken" %}<error message="{{ check.message }}">{{ check.message }}</error>
    {%- endif -%}
    </testcase>
  {%- endfor %}
  </testsuite>
{%- endfor %}
</testsuites>
