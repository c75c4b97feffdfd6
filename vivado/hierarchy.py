"""Which of the generated modules hold which, and the files that each needs."""

from collections import Counter
from pathlib import Path

from bsv.generate.hierarchy import instantiated_modules, reachable
from bsv.generate.verilog import BSV
from vivado.yosys import YosysError


class Hierarchy:
    """The modules in a folder of bsc's Verilog. The RAM templates count as part of the unit that holds them."""

    def __init__(self, folder: Path) -> None:
        self.units = {path.stem: path for path in sorted(folder.glob("*.v"))}
        self._files = {path.stem: path for path in BSV.glob("verilog/*.v")} | self.units

    def _instances(self, module: str) -> Counter[str]:
        if module not in self._files:
            raise YosysError(f"there is no Verilog for the module {module}")
        return instantiated_modules(self._files[module].read_text(encoding="utf-8"))

    def sources(self, module: str) -> list[Path]:
        return [self._files[name] for name in reachable(module, self._instances)]

    def children(self, module: str) -> dict[str, int]:
        return {name: count for name, count in sorted(self._instances(module).items()) if name in self.units}

    def is_small(self, module: str) -> bool:
        """Whether a unit holds nothing but leaves. One that holds more takes about as long as the whole core."""
        return not any(self.children(child) for child in self.children(module))

    def parts(self, module: str) -> tuple[Counter[str], list[str]]:
        """The largest small units within a module, with their numbers, and the modules that join them."""
        small, joining = Counter[str](), [module]
        for child, instances in self.children(module).items():
            inner, more = (Counter([child]), []) if self.is_small(child) else self.parts(child)
            small.update({name: count * instances for name, count in inner.items()})
            joining += more
        return small, joining
