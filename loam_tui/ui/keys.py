"""Key bindings: how one is declared, and how it is named to a person."""

from typing import NamedTuple

from textual.binding import Binding
from textual.dom import DOMNode
from textual.keys import key_to_character

_NAMES = {"up": "↑", "down": "↓", "left": "←", "right": "→", "escape": "Esc", "pageup": "PgUp"}
_NAMES |= {"pagedown": "PgDn", "space": "Space", "tab": "Tab", "enter": "Enter", "slash": "/"}


def key(keys: str, action: str, label: str, explanation: str, *, id: str, show: bool = True) -> Binding:
    """`label` is a word or two for the key bar; `explanation` goes in the help, the palette and the manual.

    Priority bindings run in the order typed, so quick typing reaches the dialog that an earlier key opened.
    """
    return Binding(keys, action, label, show=show, tooltip=explanation, id=id, priority=True)


def key_name(name: str) -> str:
    """`Ctrl+P` for `ctrl+p`, `?` for `question_mark`."""
    *held, last = name.split("+") if len(name) > 1 else [name]
    shown = _NAMES.get(last) or key_to_character(last) or last.title()
    return "+".join([*map(str.title, held), shown.upper() if held and len(shown) == 1 else shown])


class Command(NamedTuple):
    """A binding with the keys that it has now."""

    node: DOMNode
    binding: Binding
    keys: tuple[str, ...]


def key_names(keys: str) -> tuple[str, ...]:
    return tuple(key_name(name.strip()) for name in keys.split(","))


def bindings_of(cls: type[DOMNode]) -> list[Binding]:
    """Those with an id, the class's own first."""
    declared = (binding for base in cls.__mro__ for binding in vars(base).get("BINDINGS", ()))
    return [binding for binding in declared if isinstance(binding, Binding) and binding.id]


def commands_of(node: DOMNode, keymap: dict[str, str]) -> list[Command]:
    return [Command(node, b, key_names(keymap.get(b.id or "", b.key))) for b in bindings_of(type(node))]
