"""French, as data. The word lists are model-written."""

from .language import Language, words

LANGUAGE = Language(
    "fr",
    "French",
    parser="fr_core_news_sm",
    parser_licence="LGPL-LR",
    keywords=(
        words("excellent parfait super génial merveilleux formidable"),
        words("bon bien agréable sympa"),
        words("moyen correct passable sans_plus"),
        words("décevant déçu déception dommage"),
        words("mauvais horrible nul lamentable catastrophique"),
    ),
    templates=("C'était {}.", "C'est {}.", "{} !"),
    topic_templates=("{}", "Sujet : {}"),
    negators=words("pas jamais sans aucun aucune rien ni guère"),
    negation_openers=words("ne n"),
    cancellers=words("seulement que doute hésiter hésitation"),
    contrasts=words("mais cependant pourtant toutefois néanmoins sauf hélas"),
    joiners=words("et"),
    abbreviations=words("mme mlle env"),
    liking_verbs=words("aim ador détest appréci"),
    sense_verbs=words("sembl paraî parai paru sent"),
    endings=words("s e es x"),
    more_stop_words=words("c d j l m n qu s t"),
    telling_words=words("bon bien"),
    part_marks=words("le la les l leur leurs notre nos"),
    whole_marks=words("ce cet cette ces"),
    copulas=words("est sont était étaient"),
    vague=words(
        """chose fois façon temps jour soir soirée midi nuit semaine an année moment endroit lieu
        fin problème expérience séjour visite gens monde femme mari enfant famille ami produit
        qualité avis étoile ensemble adresse côté"""
    ),
    review_columns=words("avis commentaire commentaires critique texte"),
    title_columns=words("titre"),
    reply_columns=words("réponse"),
    themes=frozendict(
        personnel=words("personnel service accueil serveur aimable désagréable"),
        attente=words("attente attendre attendu lent rapide"),
        prix=words("prix cher tarif addition"),
        propreté=words("propre sale propreté hygiène"),
        livraison=words("livraison colis emballage livré"),
    ),
)
