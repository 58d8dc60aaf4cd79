-- One row per block and cluster.
{{ lift_table("cluster", ref("reasons"), roles) }}
