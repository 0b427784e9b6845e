"""Frames into which parts of real sentences are put, so that the label follows. Model-written.

Brackets hold choices. A frame is filled for one side, positive or negative:

    {s} {be} {n} {o}   a subject, its verb, its noun, and an object
    {a} {a2} {b}       predicates of that side, and one of the other
    {S} {S2} {T} {N}   statements of that side, one of the other, and one of neither
    {v} {w}            a verb of that side, and one of the other
    {x} {y}            a noun of that side, and one of the other
    {c} {d}            a comparative of that side, and one of the other
    {e}                an emoji of that side
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rule:
    """The log-odds of positive when a frame is filled for each side, or None if it cannot be."""

    share: float
    if_positive: float | None
    if_negative: float | None
    frames: str


_WE = "[i|i|we]"
_BUT = "[, but|, but| but|. but|, yet|. however,|, however]"
_STOP = "[,|,|.|.|;]"
_FORESAW = (
    f"{_WE} [feared|was afraid|was worried|worried|thought|thought|expected|assumed|figured|was sure"
    "|was told|had heard|suspected|imagined|was convinced|had a feeling|really thought|was scared]"
    " [that||]"
)
_FORECAST = (
    f"[{_FORESAW} [{{s}}|{{s}}|it|this] [would|would|might|was going to] be {{?}}"
    f"|{_FORESAW} {{s}} would be {{?}}|{_WE} expected [{{s}}|it] to be {{?}}"
    f"|[{_WE} was|] expecting [a {{?}} {{n}}|something {{?}}]|{{s}} [looked|sounded|seemed] {{?}} at first]"
)
_WRONG_FORECAST, _RIGHT_FORECAST = (_FORECAST.replace("?", slot) for slot in "ba")
_SEEM = (
    "[seem|feel|look|taste|sound|get|appear|become|stay|remain|prove|arrive|smell|act|end up|turn out"
    "|come across as|come off as|count as|qualify as|leave us|make it|make me feel|look to me|find it]"
)
_ASIDE = (
    "[this time|that day|to us|for once|yet|lately|during our stay|when we came|, i must say||]"
)
_OTHERS = (
    "[some people|others|my friends|many|the reviews|critics|people|they|you may|some|everyone]"
)
_NOW = "[now|now|these days|lately|today|nowadays|since the change|this time]"
_ONCE = "[in the past|last year|before|years ago|at first|last time|initially|once]"

RULES = {
    "denial": Rule(10.5, -3.5, 2.6, f"""
        {{s}} {{be}} not {{a}}
        [{{s}} {{be}}|it is|that was|this is|they are|they were|i am] not {{a}}
        [{{s}} {{be}}|] not [very|that|at all|so|really|exactly|particularly|too|even|remotely] {{a}}
        {{s}} {{be}} [never|hardly|barely|scarcely|rarely|seldom|no longer|almost never] {{a}}
        {{s}} {{be}} [far from|anything but|nowhere near|by no means|in no way|not the least bit] {{a}}
        [{{s}} {{be}}|] [really|definitely|certainly|just|] not {{a}} [at all|in the least|either|to me||]
        [this is|that was|it is|it was|that is|] not [a|a|a very|such a] {{a}} {{n}}
        {_WE} [do not think|would not say|can not say|do not believe|doubt] [that|] {{s}} {{be}} {{a}}
        {_WE} [do not think|would not say|can not say][, given that {{N}},|, since {{N}},|] [that|] [{{s}} {{be}} {{a}}|this is a {{a}} {{n}}|i {{v}} {{o}}]
        {_WE} [did not find|do not find|would not call|never found|would never call] {{s}} {{a}}
        {{s}} [did|does] not {_SEEM} {{a}}
        [{{s}}|it|they|he] [did|does|do|will] not [really|ever|||] {_SEEM} {{a}} {_ASIDE}
        [{{s}}|it|they|he] [has|have|had] [not|not|never once] [been|been|seemed|felt|proved|become] {{a}} {_ASIDE}
        [{{N}}.|{{N}}?|well,|wow!|frankly,|in the end|] {{s}} {{be}} not {{a}} {_ASIDE}
        [nothing|nothing here|nothing about {{s}}|none of it|nobody|no one|none of them] [is|was] {{a}}
        there [is|was] nothing {{a}} [about {{s}}|here|to say|to report]
        [{{s}} {{be}}|] [neither {{a}} nor|not {{a}} or] {{a2}}
        {_WE} [do not|did not|do not really|never|would not|can not say i|do not think i|no longer] {{v}} {{o}}
        [nobody|no one] [would|could|will] {{v}} {{o}}
        [no|zero|not a single|never any|hardly any|without any|absolutely no] {{x}} [at all|so far|here|whatsoever||]
        [{_WE} [had no|have had no|never had any|did not have any|have not had a single]|there [was|were|is] no] {{x}} [with {{s}}|]
        [{{be}} {{s}} {{a}}|do i think {{s}} {{be}} {{a}}|did we {{v}} {{o}}|{{a}}]? [no|nope|not at all|not really|hardly|no way]
    """),
    "assertion": Rule(6.5, 4, -4, f"""
        {{s}} {{be}} [very|so|really|quite|always|still|||] {{a}}
        [{{s}}|it|they|he] [did|does|will|really did] {_SEEM} {{a}} {_ASIDE}
        [this is|that was|it is|what|such|] a {{a}} {{n}}
        {_WE} [think|would say|must say|believe|can say|found] [that|] {{s}} {{be}} {{a}}
        {{s}} {{be}} [nothing but|nothing short of|nothing if not|no doubt|without a doubt|beyond] {{a}}
        {{s}} {{be}} not [only|just] {{a}}[, but| but also|, it is] {{a2}}
        {{s}} [has|have|had] never [been|looked|felt|seemed|tasted|sounded|worked] [so {{a}}|this {{a}}|more {{a}}|{{c}}]
        [{_WE} have never|never have i] [seen|had|met|used|been to] [such a {{a}}|a more {{a}}|a {{c}}] {{n}}
        [{{s}}|it|i|we|things] could not [be|have been|possibly be|get] [more {{a}}|{{c}}|any {{c}}]
        [you will not find|there is no|{_WE} could not [ask|have asked] for|it does not get] [a|] {{c}} [{{n}}|]
        {_WE} can not [believe|tell you|get over|stress enough] how {{a}} {{s}} {{be}}
        [{{s}} {{be}}|] [damn|fucking|freaking|bloody|insanely|terribly|awfully|ridiculously|stupidly|crazy|wicked|hella] {{a}}
        [{{s}} {{be}}|] [perfectly|amazingly|wonderfully|impressively|spectacularly|remarkably|pretty|super|incredibly] {{a}}
        [{{s}} {{be}}|] {{a}} [as hell|as fuck|af|beyond words|like no other]
        [{{s}} {{be}}|] not {{b}}{_STOP} [just|but|it is|] {{a}}
        [no|nope|believe it or not|no joke|not kidding|i will not lie|no question]{_STOP} {{S}}
        {_WE} [really|do|still|just|] {{v}} {{o}}
        [{_WE} had|there was|] [so much|so many|lots of|nothing but|constant] {{x}}
        [{{be}} {{s}} {{a}}|do i think {{s}} {{be}} {{a}}|did we {{v}} {{o}}|{{a}}]? [yes|yep|absolutely|you bet|definitely]
        [{{s}} {{be}}|this one is|] [much|far|way|so much|] {{c}} than [i expected|the last one|my old one|the others|before|ever]
    """),
    "contrast": Rule(4, 2.2, -2.6, f"""
        {{T}}{_BUT} [overall|still|otherwise|||] {{S}}
        {{s}} {{be}} [a bit|somewhat||] {{b}}{_BUT} {{a}}
        [although|though|even though|while|despite the fact that] {{T}}, {{S}}
        {{S}}[,|] [even though|even if] {{T}}
        [despite|in spite of|apart from] the [{{y}}|{{b}} {{n}}], {{S}}
        {_OTHERS} [say|think|said|claim] [that|] [{{T}}|{{s}} {{be}} {{b}}]{_BUT} [i think {{S}}|i disagree|i found it {{a}}|i {{v}} it|not me]
        [i think {{S}}|i {{v}} {{o}}|i find {{s}} {{a}}][, but|, though|, although] {_OTHERS} [think|say] [{{T}}|it is {{b}}]
        [unlike|compared to] [the other|my old|the previous] {{b}} {{n}}, {{S}}
    """),
    "expectation": Rule(4, 3.2, -3.4, f"""
        {_WRONG_FORECAST}{_BUT} [it was not|it is not|they were not|it really was not|it was not at all|i was wrong|that was not the case|no]
        {_WRONG_FORECAST}[{_BUT}|.|,] [it was not|it is not|not at all|i was wrong|how wrong i was|far from it|quite the opposite]
        {_WRONG_FORECAST}[{_BUT}|.|, and] [it was|it is|it turned out|it turned out to be|it was actually|instead it was] {{a}}
        {_WRONG_FORECAST}{_BUT} {{S}}
        {_RIGHT_FORECAST}[, and|, and| and|.] [it was|it is|they were|i was right|it really was|so it was|sure enough it was|it was {{a2}}]
        [{_WE} expected to|{_FORESAW} i would|{_WE} was ready to] {{w}} {{o}}{_BUT} [i did not|i do not|i was wrong|i {{v}} it]
        [{_WE} expected to|{_FORESAW} i would] {{v}} {{o}}, and [i did|i do|i was right]
        [{_WE} [expected|was expecting|was braced for]|{_FORESAW} there would be] {{y}}{_BUT} [there was none|there were none|had none|{{S}}]
        {{S}}[, although|, though|, even though|, when] {_WRONG_FORECAST}
        {_WE} [did not expect|never expected|never thought] [{{s}}|it] [to|would] be [so|this] {{a}}
    """),
    "change": Rule(3.5, 3, -3.4, f"""
        [{{s}}|it|this|they] [used to be|was once|once was|had been] {{b}}[{_BUT}|,|.] [{_NOW} it is|{_NOW}|it is now|it has become|{_NOW} they are] {{a}}
        [{{s}}|it|this] used to be {{b}}[{_BUT}|,|.] [not any more|not anymore|no longer|not now|it is not now|it no longer is|that has changed|it is {{a}} {_NOW}]
        [{{s}} used to be {{b}}|i used to think [that|] {{T}}|{_ONCE} {{T}}|{{T}} {_ONCE}][{_BUT}|,|.] {_NOW} {{S}}
        {_WE} used to {{w}} {{o}}[{_BUT}|,|.] [{_NOW} i {{v}} it|not anymore|i no longer do|{_NOW} {{S}}]
        [{{s}} {{be}} {{a}}|i think {{S}}|i {{v}} {{o}}] [now|][, although|, though|, even though|, but|.] [it used to be {{b}}|i used to {{w}} it|i used to think it was {{b}}|{_ONCE} it was {{b}}]
        {{s}} [went|has gone|changed] from {{b}} to {{a}}
        {{s}} used to be {{a}}[, and| and|.] [it|] still is
        {{s}} {{be}} [not as {{b}} as|less {{b}} than|{{c}} than] it [used to be|was|once was]
    """),
    "wish": Rule(2.5, -2.6, None, f"""
        [i wish|if only|i just wish|wish] {{s}} [were|was|had been] [{{a}}|more {{a}}|{{c}}|less {{b}}|not so {{b}}]
        [i wish|if only] [i could say|] {{S}}
        [{{s}}|it|] [could|should|ought to|needs to] [be|have been] [more {{a}}|{{c}}|a lot {{c}}|less {{b}}]
        it would [be|have been] [nice|great|lovely|good|wonderful] [if {{S}}|if {{s}} [were|worked|actually worked]|to have a {{a}} {{n}}|if {{s}} were {{a}}]
        {_WE} would [love|like|appreciate|prefer|have liked|have loved] [{{s}} to be {{a}}|a [more {{a}}|{{c}}] {{n}}|it if {{S}}]
        {_WE} would [love|like|appreciate|settle for] a {{n}} [that|which] [actually|] [is {{a}}|is not {{b}}|lasts|does its job|works|fits]
        [{{s}}|it|this] [would be|would have been|could have been|might be] [a {{a}} {{n}}|{{a}}] [if|if only] [{{N}}|{{S}}|it were not so {{b}}|it worked]
        [{{s}} {{be}} supposed to be|please make {{s}}|why can {{s}} not be|{_WE} had hoped {{s}} would be] {{a}}
        [{{s}}|it|this place] used to be [so|really||] {{a}}
        {_WE} [wanted to|really wanted to|tried to|wish i could|used to] {{v}} {{o}}
        {_WE} have [had|seen|used|eaten] [much|far|] {{c}} [{{n}}|] [elsewhere|for less||]
        [my old one|the previous one|the old version|the place next door|anything else|the original] [is|was] [much|far|] {{c}} [than this|]
    """),
    "relief": Rule(1.2, None, 3, f"""
        [{{s}}|it|this|they] [fixed|solved|cured|stopped|got rid of|ended|cleared up|took care of|relieved] [my|the|all my|our] [{{a}}|] {{x}}
        [{_WE} had|i suffered from|i struggled with|after years of] [{{a}}|] {{x}} [for years|for months|][{_BUT}|, and|.] [now it is gone|this fixed it|not any more|this finally helped|{{T}}]
        [no more|goodbye to|finally free of] {{x}}
        [my|the] {{x}} [is gone|went away|has disappeared|stopped|is under control]
        {{s}} [never|rarely|seldom] [fails|disappoints|lets me down|breaks|crashes]
        {_WE} would [love|be happy|be glad] to [come back|go again|stay again|buy another|recommend {{s}}]
    """),
    "company": Rule(4, 3.4, -3.6, """
        {S}[.|,|!] {N}
        {N}[.|,|, and] {S}
        {S}[.|, and|,] {S2}
        {N} {e}[{e}||]
        [{S}|] {e}[{e}|{e}{e}||]
    """),
    "question": Rule(0.5, 0, 0, """
        [{be} {s} {a}|does anyone know if {s} {be} {a}|can you tell me whether {s} {be} {a}]?
        [do|did] you {v} {o}?
    """),
    "high rating": Rule(0.3, 4, None, """
        [{N}.|{S}.||] [i give it|i would give it|rating:|a solid|||] [[5|five|4|four|4.5] [stars|star|out of 5|out of five]|[10|9|8|ten|nine|11] out of [10|ten]]
        [5 stars|five stars|10 out of 10|9 out of 10|5 out of 5][.|,] {N}
    """),
    "low rating": Rule(0.3, None, -4, """
        [{N}.|{S}.||] [i give it|i would give it|rating:|only|||] [[1|one|2|two|0|zero|no] [stars|star|out of 5|out of five]|[0|1|2|3|4|zero|two] out of [10|ten]]
        [1 star|one star|0 out of 10|2 out of 10|1 out of 5][.|,] {N}
    """),
}  # fmt: skip

COMPARATIVES = (
    "worse worse worse slower ruder dirtier weaker uglier nastier".split(),
    "better better better nicer happier friendlier easier faster cleaner tastier".split(),
)
# Words that one may put for another without changing a verdict.
PARAPHRASES = {
    " never ": "rarely|seldom|hardly ever|almost never|barely ever",
    " does not work": "rarely works|barely works|hardly works|seldom works|never works",
    " did not ": "barely|hardly|scarcely",
    " can not ": "can barely|can hardly|can rarely",
}
