"""Italian, as data. The word lists are model-written."""

from .language import Language, words

LANGUAGE = Language(
    "it",
    "Italian",
    parser="it_core_news_sm",
    parser_licence="CC BY-NC-SA 3.0, which bars commercial use",
    keywords=(
        words("ottimo eccellente perfetto fantastico meraviglioso stupendo"),
        words("buono bello piacevole carino"),
        words("discreto sufficiente nella_media niente_di_speciale"),
        words("deludente deluso delusione scarso"),
        words("pessimo orribile terribile scadente disastro"),
    ),
    templates=("È stato {}.", "È {}.", "{}!"),
    topic_templates=("{}", "Argomento: {}"),
    negators=words("non mai senza né niente nulla nessun nessuno nessuna neanche nemmeno"),
    cancellers=words("solo soltanto dubbio"),
    contrasts=words("ma però tuttavia sebbene tranne peccato"),
    joiners=words("e ed"),
    abbreviations=words("sig dott"),
    liking_verbs=words("piac ador odi apprezz amo amat"),
    sense_verbs=words("sembr par risult"),
    endings=(),
    more_stop_words=words("c d l un dell all nell dall sull"),
    telling_words=words("buono bene male meglio"),
    part_marks=words("il lo la i gli le l nostro nostra"),
    whole_marks=words("questo questa questi queste quest"),
    copulas=words("è sono era erano"),
    vague=words(
        """cosa volta modo tempo giorno sera notte settimana anno momento posto fine problema
        esperienza soggiorno visita gente moglie marito figlio famiglia amici prodotto qualità
        stelle parte resto"""
    ),
    review_columns=words("recensione recensioni commento testo"),
    title_columns=words("titolo"),
    reply_columns=words("risposta"),
    themes=frozendict(
        personale=words("personale servizio staff cameriere gentile scortese"),
        attesa=words("attesa aspettare aspettato lento veloce"),
        prezzo=words("prezzo prezzi caro economico conto"),
        pulizia=words("pulizia pulito pulita sporco sporca"),
        consegna=words("consegna spedizione pacco imballaggio"),
    ),
)
