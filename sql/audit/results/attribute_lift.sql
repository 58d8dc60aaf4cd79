-- One row per block and attribute.
{{ lift_table("attribute", ref("reasons"), roles) }}
