{# One spelling for text that looks the same: no outer spaces, composed accents, and NULL for an empty cell.
   \N is how warehouses export NULL. Words for a gap are left to as_label. #}
{% macro clean_text(text) -%}
    nullif(nullif(nfc_normalize(trim({{ text }})), ''), '\N')
{%- endmacro %}

{% macro clean_constant(value) -%}
    cast({{ folded(clean_text(literal(value | string))) }} as varchar)
{%- endmacro %}

{# True of most text that is clean already and is no word for a gap, at a fraction of the cost of cleaning it.
   DuckDB turns a list of five or more into a join, so each list here is shorter. #}
{% macro is_plain_ascii(text) -%}
    strlen({{ text }}) = length({{ text }}) and {{ text }} not like ' %' and {{ text }} not like '% '
    and {{ text }} not in ('', '\N') and {{ text }} not in {{ no_id }}
{%- endmacro %}

{# Those that `trim` removes, for a class in a pattern. #}
{% set spaces = " \u00a0\u1680\u2000-\u200a\u202f\u205f\u3000" %}

{# The same for labels that differ only in letter case, full stops, character width, spaces or characters that can't be
   seen. 1.0 is like 1, but 1.5 is still not 15. #}
{% macro likeness(label) -%}
    {% set unseen = "[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]" -%}
    {% set visible = "regexp_replace(" ~ _in_plain_letters(label) ~ ", " ~ literal(unseen) ~ ", '', 'g')" -%}
    {% set gaps = "'[" ~ spaces ~ "' || chr(9) || chr(10) || chr(13) || ']+'" -%}
    {{ without_zero_fraction("trim(regexp_replace(" ~ visible ~ ", " ~ gaps ~ ", ' ', 'g'))") }}
{%- endmacro %}

{% macro _in_plain_letters(label) -%}
    regexp_replace(lower(case
        when regexp_matches({{ label }}, '[．-ｚ。]') then translate(
            {{ label }},
            '０１２３４５６７８９ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ．。',
            '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz..'
        )
        else {{ label }}
    end), '[.]+([^0-9]|$)', '\1', 'g')
{%- endmacro %}
