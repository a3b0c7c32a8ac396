"""numba's front end, cut down to what kernels use.

It leaves out the passes for `with`, inner functions, `literal_unroll`, pruning branches and counting references.
"""

import copy
import operator
from functools import cache
from typing import Any

from llvmlite import ir
from numba.core import cgutils, compiler, lowering, typed_passes, types, untyped_passes
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.registry import cpu_target

# numba would compile each of these calls from Python, again in every process. They all give an int64.
_DIRECT_CALLS: dict[tuple[Any, ...], Any] = {
    (min, types.int64, types.int64): lambda builder, a, b: builder.select(builder.icmp_signed("<", b, a), b, a),
    (max, types.int64, types.int64): lambda builder, a, b: builder.select(builder.icmp_signed(">", b, a), b, a),
    (int, types.int64): lambda builder, value: value,
    (int, types.boolean): lambda builder, value: builder.zext(value, ir.IntType(64)),
    (int, types.float64): lambda builder, value: builder.fptosi(value, ir.IntType(64)),
}


def _direct_call(function: Any, args: Any) -> Any:
    return _DIRECT_CALLS.get((getattr(function, "typing_key", None), *map(types.unliteral, args)))


class Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        self.state.typingctx = _typing_context()
        passes = PassManager("kernel")
        passes._ENFORCING = False  # which would analyse every variable's lifetime again after each pass
        for step in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.GenericRewrites,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            _Lowering,
            typed_passes.NoPythonBackend,
        ):
            passes.add_pass(step)
        passes.finalize()
        return [passes]


@cache
def _typing_context() -> Any:
    """Give numba's typing context, with its look-ups memoised. Otherwise each `+` tries dozens of overloads again."""
    usual = cpu_target.typing_context
    context, known = copy.copy(usual), {}

    def resolve_function_type(function: Any, args: Any, kws: Any) -> Any:
        if kws or not (isinstance(function, types.BaseFunction) or callable(function)):
            return usual.resolve_function_type(function, args, kws)
        if _direct_call(function, args):
            return types.int64(*map(types.unliteral, args))
        key = function, *args
        if key not in known:
            known[key] = usual.resolve_function_type(function, args, kws)
        return known[key]

    context.resolve_function_type = resolve_function_type
    return context


class _Lower(lowering.Lower):
    def alloca_lltype(self, name: str, lltype: Any, datamodel: Any = None) -> Any:
        """Make room for a variable. numba's method also measures it, slowly, for debug info that kernels lack."""
        return cgutils.alloca_once(self.builder, lltype, name=name)

    def lower_binop(self, resty: Any, expr: Any, op: Any) -> Any:
        """Lower an operator by the signature that typing found. numba's method types it up to four times more."""
        context, builder, signature = self.context, self.builder, self.fndesc.calltypes[expr]
        try:
            emit = context.get_function(op, signature)
        except NotImplementedError:  # numba has it only as an overload
            emit = None
        if emit is None or op is operator.pow:  # a constant power has better code of its own
            return super().lower_binop(resty, expr, op)
        operands = zip((expr.lhs.name, expr.rhs.name), signature.args, strict=True)
        values = [context.cast(builder, self.loadvar(name), self.typeof(name), to) for name, to in operands]
        return context.cast(builder, emit(builder, values), signature.return_type, resty)

    def lower_call(self, resty: Any, expr: Any) -> Any:
        function, signature = self.typeof(expr.func.name), self.fndesc.calltypes[expr]
        if not (emit := _direct_call(function, signature.args)):
            return super().lower_call(resty, expr)
        values = self.fold_call_args(function, signature, expr.args, expr.vararg, expr.kws)
        return self.context.cast(self.builder, emit(self.builder, *values), types.int64, resty)

    def lower_print(self, call: Any) -> None:
        """numba's `print` wants an environment, which kernels lack, and would fail holding the interpreter's lock."""
        if call.vararg:
            raise TypeError("a kernel cannot print with *; print the tuple itself")
        python = self.context.get_python_api(self.builder)
        lock = python.gil_ensure()
        for place, argument in enumerate(call.args):
            kind = self.typeof(argument.name)
            if isinstance(kind, types.Literal):
                item = python.unserialize(python.serialize_object(kind.literal_value))
            elif _is_printable(kind):
                item = python.from_native_value(kind, self.loadvar(argument.name))
            else:
                raise TypeError(f"a kernel can print constant strings, numbers and tuples of numbers, but not {kind}")
            python.print_string(" " if place else "")
            python.print_object(item)
            python.decref(item)
        python.print_string("\n")
        python.gil_release(lock)


def _is_printable(kind: Any) -> bool:
    if isinstance(kind, types.BaseAnonymousTuple):
        return all(map(_is_printable, kind))
    return isinstance(kind, types.Number | types.Boolean)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.BaseNativeLowering):
    _name = "minebatch_lowering"
    lowering_class = _Lower
