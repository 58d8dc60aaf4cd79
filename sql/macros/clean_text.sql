{# One spelling for text that looks the same: no outer spaces, composed accents, and NULL for an empty cell.
   \N is how warehouses export NULL. Words for a gap are left to as_label. #}
{% macro clean_text(text) -%}
    nullif(nullif(nfc_normalize(trim({{ text }})), ''), '\N')
{%- endmacro %}

{% macro clean_constant(value) -%}
    cast({{ folded(clean_text(literal(value | string))) }} as varchar)
{%- endmacro %}

{# In DuckDB, true of most text that is clean already, at a fraction of the cost of cleaning it. #}
{% macro is_plain_ascii(text) -%}
    ({{ text }} >= '!' and {{ text }} <> '\N' and not ends_with({{ text }}, ' ') and strlen({{ text }}) = length({{ text }}))
{%- endmacro %}

{# The same for labels that differ only in letter case, full stops or character width. 1.5 is still not 15. #}
{% macro likeness(label) -%}
    regexp_replace(lower(case
        when regexp_matches({{ label }}, '[．-ｚ。]') then translate(
            {{ label }},
            '０１２３４５６７８９ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ．。',
            '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz..'
        )
        else {{ label }}
    end), '[.]+([^0-9]|$)', '\1', 'g')
{%- endmacro %}
