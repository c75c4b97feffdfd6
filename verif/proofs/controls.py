"""For each claim, a fault that spoils one of its inputs. If it can, one that only the greatest prime has."""

from .design import FIELD_BITS, Design, Fault
from .divisor import SAPPHIRE
from .standards import GAMMA2S, KEM_Q, Q

_MINUEND = 23  # its lowest bit in a lane's register `prepared`


def _reduction_faults(design: Design) -> dict[str, Fault]:
    if design.has_rings:
        faults = {f"reduction-{q}": Fault("multiplier_reduced", 0, "multiplier_minuend", q - 1) for q in SAPPHIRE}
        return faults | {"reduction-any": Fault("multiplier_minuend", 17, "step_modulus[54:31]", 2**24 - 3)}
    faults = {
        f"reduction-{each.q}": Fault("multiplier_quotient", 1, "multiplier_highProduct", each.q - 1)
        for each in design.moduli
    }
    return faults | {f"reduction-{KEM_Q}": Fault("multiplier_firstFold", 0, "multiplier_lowProduct", KEM_Q - 1)}


def butterfly_faults(design: Design) -> dict[str, Fault]:
    greatest = design.greatest_q - 1
    return {
        "operands": Fault("multiplier_multiplicand", 0, "step_x", greatest),
        "partial-products": Fault("multiplier_lowProduct", design.low_bits - 1, "multiplier_multiplicand", greatest),
        **_reduction_faults(design),
        "butterfly": Fault("topResult", 0, "multiplier_reduced", greatest),
    }


def lane_faults(design: Design) -> dict[str, Fault]:
    """They are all in the last lane."""
    last, q, gamma2 = design.lane_count - 1, design.greatest_q, GAMMA2S[0]
    x, prepared = f"xs_{last}", f"prepared_{last}"
    field = f"putFields_fields[{FIELD_BITS * last}+:{FIELD_BITS}]"
    return {
        "operand": Fault(x, 0, f"putOperands_a[{design.bits * last}+:{design.bits}]", q - 1),
        "centre": Fault(prepared, _MINUEND, x, q // 2),
        "round": Fault(prepared, _MINUEND + 12, x, q // 2 + 1),
        "sign-extension": Fault(prepared, _MINUEND, field, 2**12),
        "binomial": Fault(prepared, _MINUEND, field, 2**10 - 1),
        "power2round": Fault(prepared, _MINUEND, x, 4096),
        "decompose": Fault(prepared, _MINUEND, x, Q - 1),
        "makehint": Fault(prepared, _MINUEND, x, gamma2),
        "usehint": Fault(prepared, _MINUEND, x, 2 * gamma2),
        "compress": Fault(prepared, _MINUEND + 11, x, 832),
        "decompress": Fault(prepared, _MINUEND, field, 2047),
        "unpack": Fault(prepared, _MINUEND, field, 2**24 - 1),
        "fill": Fault(prepared, _MINUEND, x, 0),
        "absolute": Fault(prepared, _MINUEND, x, 2**24 - 2),
        "shift": Fault(prepared, _MINUEND + 22, x, 2**24 - 2),
        "and": Fault(x, 0, f"putOperands_b[{design.bits * last}+:{design.bits}]", 2**24 - 2),
    }
