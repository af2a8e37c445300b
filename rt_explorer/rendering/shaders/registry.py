"""Programmable shading: functions known by name, which a material may use in place of Phong's."""

import inspect
import linecache
import math
import traceback
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from numbers import Real
from pathlib import Path
from typing import Any

from rt_explorer.rendering.shaders.stock import STOCK_SHADERS
from rt_explorer.scene.errors import SceneError, unknown, warn
from rt_explorer.scene.fields import Slider
from rt_explorer.scene.materials import Shader
from rt_explorer.scene.parameters import Parameter
from rt_explorer.scene.scene import Scene
from rt_explorer.simd.shaders.call import SHADER_PARAMETERS
from rt_explorer.simd.shaders.compiler import CompileError, ShaderCode, hit_from
from rt_explorer.simd.shaders.loops import MOST_ROUNDS, endless_loop

Range = tuple[float, float]
# A render on another thread may still be calling a shader that has since been redefined.
_all_code: list[ShaderCode] = []


class ShaderFunction:
    """Give it to a material as it is, or call it to set parameters: `toon(bands=4)`."""

    def __init__(self, function: Any, ranges: Mapping[str, Range]) -> None:
        if not inspect.isfunction(function):
            raise SceneError(f"rt.shader decorates a function, not {function!r:.60}")
        self.function, self.name = function, function.__name__
        self.defaults = self._read_defaults()
        self._check_names(ranges)
        self.parameters = {
            name: self._describe(name, default, ranges.get(name))
            for name, default in self.defaults.items()
        }

    def __call__(self, **values: float) -> Shader:
        self._check_names(values)
        setting = Shader(name=self.name, parameters={**self.defaults, **values})
        for name, value in setting.parameters.items():
            if self.parameters[name].kind == "integer" and value % 1:
                raise self._error(f"{name} is a whole number, since its default is; not {value:g}")
        return setting

    def as_shader(self) -> Shader:
        return self()

    def __repr__(self) -> str:
        return f"<shader {self.name}({', '.join(f'{k}={v}' for k, v in self.defaults.items())})>"

    @cached_property
    def code(self) -> ShaderCode:
        try:
            _all_code.append(code := ShaderCode(self.function, self.defaults))
        except CompileError as error:
            is_own = Path(error.file or "").name == Path(self.function.__code__.co_filename).name
            raise self._error(error.problem, error.line if is_own else None) from None
        return code

    def values_for(self, setting: Shader) -> dict[str, float]:
        """In the function's order. A sweep passes between whole numbers, so those are rounded."""
        values = {name: setting.parameters.get(name, each) for name, each in self.defaults.items()}
        return {
            name: round(value) if self.parameters[name].kind == "integer" else value
            for name, value in values.items()
        }

    def failure(self, setting: Shader, status: int) -> SceneError:
        """Runs the hit that the compiled function failed on through Python, for its line."""
        hit = hit_from(self.code.failed_hit)
        place = "at the point ({:.4g}, {:.4g}, {:.4g})".format(*hit.point)
        if loop := endless_loop(status):
            file, line = loop
            return self._error(
                f"a loop has not ended after {MOST_ROUNDS:,} rounds, {place}", line, file
            )
        try:
            color = self.function(hit, **self.values_for(setting))
        except Exception as error:
            frames = reversed(list(traceback.walk_tb(error.__traceback__)))
            frame, line = next(x for x in frames if x[0].f_globals is self.function.__globals__)
            problem = f"{type(error).__name__}: {error}, {place}"
            return self._error(problem, line, frame.f_code.co_filename)
        return self._error(f"gave {color!r:.80}, which is no color, {place}")

    def _read_defaults(self) -> dict[str, float]:
        declared = iter(inspect.signature(self.function).parameters.values())
        hit, rest = next(declared, None), list(declared)
        if hit is None or hit.default is not hit.empty or hit.kind > hit.POSITIONAL_OR_KEYWORD:
            raise self._error("its first parameter should be the hit")
        if len(rest) > SHADER_PARAMETERS:
            raise self._error(f"{len(rest)} parameters is past the limit of {SHADER_PARAMETERS}")
        defaults = {each.name: each.default for each in rest}
        for name, default in defaults.items():
            if not isinstance(default, Real) or not math.isfinite(default):
                raise self._error(f"{name} needs one number as its default, as in {name}=0.5")
        return {k: int(v) if isinstance(v, int) else float(v) for k, v in defaults.items()}

    def _check_names(self, given: Mapping[str, Any]) -> None:
        for name in given.keys() - self.defaults.keys():
            raise SceneError(unknown("parameter", name, self.defaults), f"shader {self.name}")

    def _describe(self, name: str, default: float, given: Any) -> Parameter:
        # A power of ten that holds the default, with room above a default of 1, 10 or 100.
        reach = 10 ** math.ceil(math.log10(abs(default) or 1) + 0.1 * (abs(default) >= 1))
        ends = (-reach if default < 0 else 0, reach) if given is None else given
        match ends:
            case (Real() as low, Real() as high) if low < high:
                kind = "integer" if isinstance(default, int) else "number"
                slider = Slider(float(low), float(high))
                return Parameter(name, f"A parameter of the shader {self.name}.", kind, slider)
        raise self._error(f"the range of {name} should be (low, high), not {given!r:.60}")

    def _error(self, problem: str, line: int | None = None, file: str = "") -> SceneError:
        code = self.function.__code__
        if source := linecache.getline(file or code.co_filename, line or 0).strip():
            problem += f"\n    {source}"
        return SceneError(problem, f"shader {self.name}, line {line or code.co_firstlineno}")


_shaders = {function.__name__: ShaderFunction(function, {}) for function in STOCK_SHADERS}


def shader(function: Callable[..., Any] | None = None, /, **ranges: Range) -> Any:
    """A decorator that compiles `function(hit, name=number, ...)`, so that a material can use it.

    The function is called for each light that reaches a hit. It returns the color that replaces
    diffuse · N·L + specular · (L·R)^shininess. `hit` has `point`, `normal`, `uv`, `view`, `light`,
    `diffuse`, `specular` and `shininess`.

    Args:
        **ranges: The range of a parameter's slider, as in `@rt.shader(bands=(1, 8))`.
    """
    if function is None:
        return partial(shader, **ranges)
    made = ShaderFunction(function, ranges)
    _ = made.code  # Now, so that a mistake shows under the cell that made it.
    _shaders[made.name] = made
    return made


def shader_named(name: str) -> ShaderFunction | None:
    return _shaders.get(name)


def shader_names() -> list[str]:
    return list(_shaders)


def unknown_shaders(scene: Scene) -> list[str]:
    """The shaders that a scene names and nobody has defined. Those materials are drawn by Phong."""
    named = (material.shader.name for material in scene.materials.values() if material.shader)
    return [name for name in dict.fromkeys(named) if name not in _shaders]


def shader_fields(setting: Shader) -> dict[str, Any]:
    """A material's fields in the tracer's table."""
    if not (function := shader_named(setting.name)):
        notice = unknown("shader", setting.name, _shaders)
        warn(f"drawn with Phong's shading: {notice}")
        return {}
    for name in setting.parameters.keys() - function.defaults.keys():
        notice = unknown("parameter", name, function.defaults)
        warn(f"shader {setting.name} ignores an {notice}")
    values = [*function.values_for(setting).values(), *[0] * SHADER_PARAMETERS]
    return {"shader": function.code.address, "shader_parameters": values[:SHADER_PARAMETERS]}


def shader_failure(scene: Scene, material_number: int, status: int) -> SceneError:
    setting = list(scene.materials.values())[material_number].shader
    assert setting is not None
    return _shaders[setting.name].failure(setting, status)
