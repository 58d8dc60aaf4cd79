-- One row: every measure of the confusion matrix. Its cells are doubles here, so products can't overflow.
with rates as (
    select
        *,
        {{ ratio("tp + fn", "tp + fp + fn + tn") }} as prevalence,
        {{ ratio("tp", "tp + fn") }} as tpr,
        {{ ratio("fn", "tp + fn") }} as fnr,
        {{ ratio("fp", "fp + tn") }} as fpr,
        {{ ratio("tn", "fp + tn") }} as tnr,
        {{ ratio("tp", "tp + fp") }} as ppv,
        {{ ratio("tn", "fn + tn") }} as npv
    from {{ ref("confusion") }}
)

select
    {{ "rates.slice," if roles.slice_by }}
    cast({{ literal(settings.threshold) }} as double) as threshold,
    cast(tp as bigint) as tp,
    cast(fp as bigint) as fp,
    cast(fn as bigint) as fn,
    cast(tn as bigint) as tn,
    prevalence,
    tpr,
    fnr,
    fpr,
    tnr,
    ppv,
    {{ ratio("fp", "tp + fp") }} as fdr,
    npv,
    {{ ratio("fn", "fn + tn") }} as false_omission_rate,
    {{ ratio("tpr", "fpr") }} as lr_positive,
    {{ ratio("fnr", "tnr") }} as lr_negative,
    {{ ratio("tp * tn", "fp * fn") }} as diagnostic_odds_ratio,
    {{ ratio("tp + tn", "tp + fp + fn + tn") }} as accuracy,
    (tpr + tnr) / 2 as balanced_accuracy,
    {{ ratio("2 * tp", "2 * tp + fp + fn") }} as f1,
    sqrt(ppv * tpr) as fowlkes_mallows,
    {{ ratio("tp * tn - fp * fn", "sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))") }} as mcc,
    {{ ratio("tp", "tp + fp + fn") }} as threat_score,
    tpr + tnr - 1 as informedness,
    ppv + npv - 1 as markedness,
    {{ ratio("sqrt(fpr)", "sqrt(tpr) + sqrt(fpr)") }} as prevalence_threshold,
    {{ ratio("ppv", "prevalence") }} as lift,
    roc_auc,
    average_precision,
    ks
    {% if roles.treatment %}
        ,
        qini_auc,
        treated,
        controls,
        treated_rate,
        control_rate,
        uplift,
        uplift_low,
        uplift_high,
        direction,
        top_half_uplift,
        bottom_half_uplift,
        half_gap,
        half_gap_low,
        half_gap_high,
        better_half
    {% endif %}
from rates
{% if roles.treatment %}
    inner join {{ ref("slice_uplift") }} as uplifts on rates.slice = uplifts.slice
{% endif %}
