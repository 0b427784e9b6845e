"""German, as data. The word lists are model-written."""

from .language import Language, words

LANGUAGE = Language(
    "de",
    "German",
    parser="de_core_news_sm",
    parser_licence="MIT",
    grammar="tiger",
    keywords=(
        words("ausgezeichnet hervorragend perfekt super toll wunderbar"),
        words("gut ordentlich angenehm solide"),
        words("okay mittelmäßig durchschnittlich geht_so nichts_besonderes"),
        words("enttäuschend enttäuscht schwach mangelhaft"),
        words("schlecht schrecklich furchtbar miserabel katastrophe"),
    ),
    templates=("Es war {}.", "Das ist {}.", "{}!"),
    topic_templates=("{}", "Thema: {}"),
    negators=words(
        "nicht kein keine keinen keinem keiner keines nie niemals ohne nichts kaum weder"
    ),
    cancellers=words("nur zweifel"),
    contrasts=words("aber jedoch allerdings sondern obwohl trotzdem"),
    joiners=words("und"),
    abbreviations=words("ca bzw evtl inkl dr nr"),
    liking_verbs=words("mag mög moch lieb geliebt hass gehasst gefäll gefall gefiel"),
    sense_verbs=words(
        "schmeck geschmeckt riech roch wirk schein schien aussieht ausseh sieht sah fühl kling"
    ),
    endings=words("n e en er es em s"),
    capitalises_nouns=True,
    telling_words=words("gut gute guter gutes schlecht besser richtig leider"),
    part_marks=words("der die das den dem des unser unsere"),
    whole_marks=words("dieser diese dieses diesen diesem"),
    copulas=words("ist sind war waren"),
    vague=words(
        """ding sache art weise zeit tag nacht woche jahr mal grund fall ende problem erfahrung
        aufenthalt besuch leute mann frau kind familie freund produkt qualität stern sterne"""
    ),
    review_columns=words("rezension kommentar bewertungstext meinung erfahrungsbericht"),
    title_columns=words("titel überschrift"),
    reply_columns=words("antwort"),
    themes=frozendict(
        personal=words("personal service mitarbeiter bedienung freundlich unfreundlich"),
        wartezeit=words("wartezeit warten gewartet langsam schnell"),
        preis=words("preis teuer günstig billig kosten"),
        sauberkeit=words("sauber schmutzig dreckig sauberkeit"),
        lieferung=words("lieferung versand verpackung geliefert"),
    ),
)
