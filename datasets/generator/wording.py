"""What the labels and captions of mechanics figures say, in the scene format's spelling."""

import re

import numpy as np

# A grammar: `<name>` stands for one of that name's `|`-separated options, and `*n` weights an option.
_GRAMMAR = {
    "label": "<symbol>*40|<value>*16|<angle>*7|<symbol> = <value>*7|<greek> = <angle>|<expression>*8"
    "|<symbol> = <expression>*3|<symbol> = ?|<capital>*5|<lower>*3|<digit>*2|<number>|<name>*4|<compound>*2",
    "caption": "(<panel>)*8|<phrase>*10|(<panel>) <phrase>|Free-body diagram|Figure <digit>.<figure>"
    "|<symbol> = <expression> = <expression>*2|<expression> <relation> <expression>*2|<word> <word>*3"
    "|<word>*3",
    "symbol": "<base>*20|<base>_<subscript>*22|<greek>*7|<greek>_<index>*2|<base>′|<base>′_<index>|Δ<base>"
    "|<sign><axis>|<axis>*4|<axis>′",
    "base": "F*12|m*7|T*5|v*5|N*3|w*3|a*3|f*3|M*3|d*2|L*2|R*2|r*2|x*2|y*2|h*2|W*2|P*2|k|p|g|s|l|ℓ|n|u|A|B|I"
    "|V|<capital>*2|<lower>*2",
    "axis": "x*5|y*5|z",
    "sign": "+|-",
    "greek": "θ*20|α*4|β*3|φ*2|ϕ*2|ω*3|μ*2|τ*2|γ|ρ|λ|π|δ|ψ|σ|Ω|ε|η",
    "subscript": "<index>*14|<axis>*3|<tag>*4|<lower>*4|<capital>*3|<digit><axis>|<lower><lower>|∥|⊥"
    "|<capital><capital>|<digit><digit>|<pair>",
    "pair": "1,i|2,i|1,f|2,f|1i|2i|1f|2f|net,x|net,y|Ax|Ay|Bx|By|s,max|<word>",
    "index": "1*8|2*8|3*3|4|0*2|A*2|B*2|C|i|f",
    "tag": "net*4|app*2|max|min|tot|ext|CM*2|cm|fr|g*3|s*2|k*2|N*2|T*2|c|air|rope|drag|grav|eq|rad|tan"
    "|<noun>*4",
    "value": "<number> <unit>*30|<sign><number> <unit>|<digit>.<figure>×10^<power> <unit>*2|<number><unit>*2",
    "power": "<digit>*3|-<digit>|1<figure>",
    "number": "<digit>*3|<digit>.0*4|<digit>.<figure>*3|<digit><figure>*4|<digit>0*3|<digit>00*2|<digit>000"
    "|<digit><figure>.<figure>*2|<digit>0.0|<digit>.<figure>0*2|0.<figure><figure>*2|<digit><figure>0*2"
    "|0.<digit>|<digit><figure><figure>|0.<figure><figure>0|<digit>.<figure><figure>|<digit>,<figure>00",
    "digit": "1*3|2*3|3*2|4*2|5*2|6|7|8|9",
    "figure": "0*2|1|2|3|4|5*2|6|7|8|9",
    "unit": "kg*10|N*10|m*10|cm*6|m/s*6|m/s^2*3|g*2|km/h|N/m|kN|km|mm|s|lb|ft|in|J|rad/s|N·m|rpm|kg·m^2|rad"
    "|cm/s",
    "angle": "30°*2|45°|60°|<digit><figure>°*5|<digit>0°*2|<digit><figure>.<figure>°*2|1<figure>0°|<digit>°",
    "expression": "<weight>*6|<weight> <trig> <turn>*3|-<weight> <trig> <turn>|<symbol> <trig> <turn>*2"
    "|<digit><base>*4|<base>/<digit>*2|<symbol> <operator> <symbol>*3|μ_<friction>N|μ<base>|-<symbol>|0"
    "|<base><base>*2|<base><base>^2|<base>(<symbol> <operator> <symbol>)|<symbol>/<base>|kx|Σ<base>"
    "|<symbol> <trig><turn>|<base> <trig>(<turn>)|<digit><base>/<digit>",
    "weight": "mg*5|Mg*2|m_<digit>g*2|m_Ag|m_Bg|ma",
    "friction": "k|s",
    "trig": "sin*4|cos*4|tan",
    "turn": "θ*5|<greek>|<angle>",
    "operator": "+|-",
    "relation": "=*6|<|>|≠|≈",
    "compound": "<value>, <value>|<symbol> (<value>)|<symbol>, <symbol>|<symbol> = (<value>)<hat>*2"
    "|<symbol> =|?|<number><hat> <unit>|(<value>)<hat> <operator> (<value>)<hat>|<value> <word>"
    "|<digit><figure>%|= <value>|<value>; <value>",
    "hat": "i*2|j*2|k",
    "name": "<Noun>*5|<noun>*2|<Noun> <capital>|<Noun> <digit>|CM|CG|<NOUN>",
    "phrase": "<Word>*3|<Word> <word>*4|<Word> <link> <noun>*3|<word> <link>|<link> the <noun>"
    "|<Word> <word> <word>|<Noun> <link> <word> <symbol>|<Word>:",
    "link": "of*4|on*2|by|to|at|in|with|is|and|from",
    "word": "<noun>*3|<term>*3|<coinage>",
    "noun": "block|ball|box|crate|cart|car|rope|cable|string|spring|pulley|wall|floor|ground|table|ramp"
    "|incline|rod|beam|ladder|pivot|hinge|axis|wheel|disk|sled|person|hand|book|earth|sign|truck|train|puck"
    "|bullet|bob|plank|fulcrum|wire|chain|track|road|water|ice|elevator|boat|skier|child|load|axle|object"
    "|body|ceiling|peg",
    "term": "force|forces|weight|mass|tension|friction|normal|gravity|velocity|speed|acceleration|motion"
    "|direction|before|after|collision|system|interest|diagram|free-body|rest|initial|final|rough|smooth"
    "|frictionless|surface|center|radius|length|height|path|rotation|equilibrium|position|applied|net|lift"
    "|drag|thrust|push|pull|north|south|east|west|up|down|left|right|horizontal|vertical|torque|lever|arm"
    "|fixed|moving|point|view|top|side|displacement|momentum|energy|kinetic|static|reaction|support"
    "|resultant|zero|equal|just|quickly",
    "coinage": "<syllable><syllable>|<syllable><lower><syllable>",
    "syllable": "<lower>a<lower>|<lower>e|<lower>i<lower>|<lower>o|<lower>u<lower>|<lower>er",
    "panel": "a*4|b*4|c*2|d|e|f|i|ii|1|2|A|B",
    "capital": "A*3|B*3|C*2|O*2|P*2|D|E|F|G|H|I|J|K|L|M|N|Q|R|S|T|U|V|W|X|Y|Z",
    "lower": "a|b|c|d|e|f|g|h|i|j|k|l|m|n|o|p|q|r|s|t|u|v|w|x|y|z",
}
_SLOT = re.compile(r"<([A-Za-z]+)>")


def _weighted(options: str) -> list[str]:
    split = (option.partition("*") for option in options.split("|"))
    return [text for text, _, weight in split for _ in range(int(weight or 1))]


_OPTIONS = {name: _weighted(options) for name, options in _GRAMMAR.items()}


def random_label(rng: np.random.Generator) -> str:
    """A symbol, value, expression, equation or name."""
    return _expand("label", rng)


def random_caption(rng: np.random.Generator) -> str:
    """A panel letter, phrase or free-standing equation."""
    return _expand("caption", rng)


def _expand(name: str, rng: np.random.Generator) -> str:
    """`<Noun>` is a `<noun>` with a capital, and `<NOUN>` is one in capitals."""
    options = _OPTIONS[name.lower()]
    text = _SLOT.sub(lambda slot: _expand(slot[1], rng), options[int(rng.random() * len(options))])
    return text.upper() if name.isupper() else text.capitalize() if name.istitle() else text
