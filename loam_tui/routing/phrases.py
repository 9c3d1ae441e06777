"""The usual ways to ask for each skill: mostly a verb and, a few words on, its object.

They are cues like any other. The model learns how far to trust each.
"""

_GAP = r"\w*(?:\W+\w+){0,5}?\W+"
_WIKI = "wiki|memory|knowledge base|kb|notes|memoria|base de conhecimento|notas|anotacoes"
_PLAN = r"plan\b|plano\b|plans/|tasks?\b|tarefas?\b|t\d+\b|steps?\b|etapas?\b|passos?\b"
_GRAPH = (
    r"code[ -]?(?:graph|pages?|map|index|wiki|summar)|graph\b|grafo|(?:paginas?|mapa|resumos) d[eo] codigo"
)
_CODE = (
    r"codebase|code\b|source (?:code|tree|files)|src\b|repo|monorepo|modules?|codigo|arquivos fonte|modulos?"
)
_GUIDANCE = r"(?:agents|claude)[. ]md|agents? (?:file|instruction|rules)|guidance|instrucoes|orientacoes"
_MAKE = (
    "write|draft|creat|make|need|generat|build|draw|prepar|escrev|cri[ae]|faz|faca|mont|ger[ae]|elabor|redig"
)


def _then(verbs: str, things: str) -> str:
    return f"(?:{verbs}){_GAP}(?:{things})"


def _both(one: str, other: str) -> str:
    return f"{_then(one, other)}|{_then(other, one)}"


PHRASES = {
    "writing-spec": _then(
        _MAKE + "|defin|nail|pin|levant", r"(?<!the )(?<!da )spec|especifica|requi[rs]|prd|rfc"
    )
    + r"|spec (?:out|this|it)|specify|especificar|new feature|nova funcionalidade|idea for|scop(?:e a|ing)|"
    + _both("simple|quick|small|tiny|trivial|easy|rapid|pequen", "plan"),
    "planning": _then(_MAKE + "|turn|convert|transform", r"(?:a|an|the|um|o) (?:\w+ )?plano?\b|task list")
    + r"|^(?:let'?s |vamos )?plan(?:ej|ei|\b)|breakdown|"
    + _then(
        "break|decompos|chop|split|quebr|decomp|divid", "down|into (?:\\w+ ){0,2}(?:tasks|steps)|em tarefas"
    )
    + "|"
    + _both("approved|signed|accepted|aprov", "spec|especifica"),
    "starting": _then(
        r"start|begin|execut|implement(?!a[tc])|run\b|kick|carry out|work (?:on|through)"
        r"|proceed|tackle|do the"
        r"|follow|comec|inici|rod[ae]|toca|prosseg|avanc",
        _PLAN,
    )
    + "|next task|proxima tarefa",
    "amending-plan": _both(
        r"am+end|edit|chang|drop|remov|insert|add\b|append|reorder|swap|tweak|adjust"
        r"|revis|modif|updat|rewr|rework"
        r"|merge|alter|mud[aeo]|ajust|tir[ae]|acrescent|adicion|inclu|atualiz|reorden|reescrev|troc",
        _PLAN,
    )
    + "|replan",
    "checkpointing": _then(
        "save|record|note|snapshot|captur|preserv|remember|write down|salv|guard|anot|grav|regist",
        "state|progress|where we|(?:my|our) place|status|estado|onde (?:par|est)|ponto|andamento",
    )
    + r"|call(?:ing)? it a|for (?:today|tonight|the day|the night|now)|(?:log"
    r"|sign)(?:ging|ing)? off|gotta|shutting"
    r"|(?:need|have|got) to (?:stop|go|leave|run)|stop here|heading|wrap(?:ping)? up"
    r"|paus[ae]\b|take a break"
    r"|por hoje|(?:vou|preciso|tenho que|vamos) (?:sair|parar|ir|embora|desligar|dormir|almocar|encerrar)|"
    + _both(
        "continu|pick|resum|carry on|go on|finish|retom|segu|termin", "later|tomorrow|next week|depois|amanha"
    ),
    "resuming": r"^(?:\w+,? ){0,3}(?:where (?:were|was|did|had) (?:we|i)|onde (?:\w+ ){0,3}(?:par|est|fic))"
    r"|(?:left|leave) off|i'?m back|back (?:from|to|in)|catch me up|up to speed"
    r"|(?:was i|were we|we were|i was) \w+ing"
    r"|(?:last|previous|latest) (?:session|time|checkpoint)|from (?:before|yesterday)"
    r"|^resume\b(?! o| a| ess)"
    r"|voltei|^(?:vamos )?retom|de onde|(?:es)?tava(?:mos)? \w+ndo|sessao anterior"
    r"|ultim[ao] (?:sessao|vez|checkpoint)",
    "configuring-agents": r"debat|devil|advogado do|argu[ei]|"
    + _both(
        "agents|subagents|models|agentes|modelos", "discu|sides?|consens|against|defend|opin|contra|lado"
    ),
    "adding-to-memory": _then(
        r"add|ingest|import|file|sav|stor|put|fold|load|feed|writ|document|adicion|inclu"
        r"|guard|salv|coloc|poe|jog",
        rf"(?:to|in|into|na|a|para a|pra) (?:the |our )?(?:{_WIKI})",
    )
    + "|(?:may|might|could) (?:help|be useful|come in)|pode ser util|wiki (?:page|entry) (?:on|about)",
    "querying-memory": _then(
        "search|look|glance|peek|skim|consult|ask|procur|busc|pesquis|olhad|espiad", _WIKI
    )
    + r"|(?:what|why|how|when|who) (?:do|did|have) we (?!not|learn today)"
    rf"|what does (?:the |our )?(?:{_WIKI})"
    r"|(?:what|how)(?:'s| is| does) our|anything (?:on|about)|o que (?:sabemos"
    r"|decidimos|a wiki)|por que \w+mos\b"
    r"|como \w+mos\b|qual (?:e )?[ao] noss",
    "amending-memory": _both(
        rf"page\b|entry|note\b|claim|pagina\b|nota\b|{_WIKI}",
        "wrong|incorrect|outdated|out of date|stale(?! pages)|no longer|mistake|false"
        "|errad|incorret|desatualizad",
    )
    + "|"
    + _then("correct|fix|patch|amend|retract|corrig|corrij|retific", r"page\b|claim|entry|pagina\b|afirmacao")
    + r"|(?:says|claims|states|diz que)\b.*\b(?:but|actually|now|mas|agora)\b|still (?:says|mentions)",
    "linting-memory": _both("lint|health|check|validat|scan|sanity|verific|checa|confer|saud|valid", _WIKI)
    + r"|(?:broken|dead|dangling) \w*links|orphan|links quebrados|orfas|(?:all|any"
    r"|stale) pages|todas as paginas",
    "learning-from-session": _then(r"add\b|put|append|stick|adicion|poe|coloc|acrescent", _GUIDANCE)
    + r"|lesson|learnings|takeaway|gotcha|jot|next time|remember that|licao|licoes|aprendizado|proxima vez",
    "auditing-guidance": _both(
        "audit|review|check|score|prun|trim|improv|clean|bloat|long|missing|revis|confer|enxug|melhor",
        _GUIDANCE,
    ),
    "ingesting-codebase": _then("ingest|map|index|catalog|crawl|scan|absorb|inger|mapei|varr", _CODE)
    + "|"
    + _then(_MAKE, _GRAPH),
    "syncing-code-graph": _both(
        r"(?:re-?|res)?s[yi]nc|refresh|updat|stale|drift|out of date|up to date|sweep|atualiz|desatualiz",
        _GRAPH,
    ),
    "scaffolding-wiki": _then(
        "set ?up|creat|make|start|init|scaffold|bootstrap|spin|need|cri[ae]|mont|comec|inicializ|faz",
        r"(?<=a )(?:new |nova )?(?:wiki|knowledge base|base de conhecimento)(?! page| entry)",
    )
    + r"|(?:set ?up|scaffold|init\w*|bootstrap|create) (?:the |an empty )?(?:wiki|memory)(?! page)|no wiki",
}
