{# The plain rates first, then what was expected, where that tells another story. #}
{% macro finding_sentence(settings, roles) -%}
    case when voters = 1 then 'One voter, ' || block || ',' else 'Group ' || block end
    {% if roles.block[1:] %}
    || ' (' || {{ block_column(roles) }} || ')'
    {% endif %}
    || ' selected '
    || case kind when 'attribute' then label when 'cluster' then 'cluster ' || label else 'an item' end
    || ' in ' || {{ percent("rate") }} || ' of ' || cast(exposed as varchar) || ' exposures'
    {% if roles.slice_by %}
    || {{ literal(" where " ~ roles.slice_by.name ~ " is ") }} || slice
    {% endif %}
    || ', against '
    || case when rest_selected = 0 then 'none of ' || cast(rest_exposed as varchar) else {{ percent("rest_rate") }} end
    || ' for ' || {{ "'everyone else'" if settings.reference is none else "'group ' || " ~ reference_block(settings) }}
    || case
        when is_about_rejections
            then '. Like for like it left ' || {{ percent("(1 - matched_rate)") }} || ' unselected, where '
            || {{ percent("(1 - expected_rate)") }} || ' was expected: an effect of ' || {{ times("strength") }}
        when abs(ln(effect * greatest(rest_rate, 1e-12) / greatest(rate, 1e-12))) < 0.1e0
            then ': ' || {{ times("rate / rest_rate") }} || ' times as often'
        else '. Like for like it selected ' || {{ percent("matched_rate") }} || ', where '
            || {{ percent("expected_rate") }} || ' was expected: an effect of ' || {{ times("strength") }}
    end
    || '.'
{%- endmacro %}
