-- One row per block, over all items.
{{ lift_table("block", ref("reasons"), roles) }}
