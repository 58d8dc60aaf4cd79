"""Shows each setting as a real keyword, to `help` and `inspect`. The package's stub file is generated from these."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from blocklift_sql.inputs.settings import Settings, declared

Function = TypeVar("Function", bound=Callable[..., Any])


def with_settings(*kinds: type[Settings], own: inspect.Signature | None = None) -> Callable[[Function], Function]:
    """For a function that takes these settings as `**settings`, after its `own` parameters."""

    def decorate(function: Function) -> Function:
        signature, settings = own or inspect.signature(function), declared(*kinds)
        parameters = [given for given in signature.parameters.values() if given.kind != given.VAR_KEYWORD]
        parameters += [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=setting.default, annotation=setting.type)
            for name, setting in settings.items()
            if name not in signature.parameters
        ]
        vars(function)["__signature__"] = signature.replace(parameters=parameters)
        lines = "".join(f"\n    {name}: {setting.about}" for name, setting in settings.items())
        function.__doc__ = f"{inspect.getdoc(function)}\n\nSettings:{lines}"
        return function

    return decorate
