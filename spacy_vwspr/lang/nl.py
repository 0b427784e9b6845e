"""Dutch, as data. The word lists are model-written."""

from .language import Language, words

LANGUAGE = Language(
    "nl",
    "Dutch",
    parser="nl_core_news_sm",
    parser_licence="CC BY-SA 4.0",
    keywords=(
        words("uitstekend geweldig perfect fantastisch heerlijk super"),
        words("goed prima fijn leuk"),
        words("redelijk gemiddeld oké niets_bijzonders"),
        words("teleurstellend teleurgesteld matig jammer"),
        words("slecht verschrikkelijk vreselijk waardeloos dramatisch"),
    ),
    templates=("Het was {}.", "Dit is {}.", "{}!"),
    topic_templates=("{}", "Onderwerp: {}"),
    negators=words("niet geen nooit zonder niets niks nauwelijks noch"),
    cancellers=words("alleen twijfel"),
    contrasts=words("maar echter hoewel behalve helaas"),
    joiners=words("en"),
    abbreviations=words("bijv ca incl dhr mevr"),
    liking_verbs=words("hou haat waardeer waarder"),
    sense_verbs=words("smaak smak ruik rook lijk leek voel klink ziet zag"),
    endings=words("s en e"),
    telling_words=words("goed"),
    part_marks=words("de het hun ons onze"),
    whole_marks=words("dit deze"),
    copulas=words("is zijn was waren"),
    vague=words(
        """ding keer manier tijd dag avond nacht week jaar moment plek einde probleem ervaring
        verblijf bezoek mensen vrouw man kind familie vriend product kwaliteit sterren rest"""
    ),
    review_columns=words("recensie opmerking toelichting tekst"),
    title_columns=words("titel"),
    reply_columns=words("antwoord"),
    themes=frozendict(
        personeel=words("personeel bediening service medewerkers vriendelijk onvriendelijk"),
        wachttijd=words("wachttijd wachten gewacht traag snel"),
        prijs=words("prijs prijzen duur goedkoop"),
        hygiëne=words("schoon vies vuil hygiëne"),
        levering=words("levering bezorging verpakking geleverd"),
    ),
)
