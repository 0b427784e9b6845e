"""Portuguese, as data. The word lists are model-written."""

from .language import Language, words

LANGUAGE = Language(
    "pt",
    "Portuguese",
    parser="pt_core_news_sm",
    parser_licence="CC BY-SA 4.0",
    keywords=(
        words("excelente ótimo perfeito maravilhoso adorei amei"),
        words("bom gostei agradável bonito"),
        words("razoável regular mediano mais_ou_menos"),
        words("decepcionante decepção fraco insatisfeito"),
        words("ruim péssimo horrível terrível mau"),
    ),
    templates=("Foi {}.", "É {}.", "{}!"),
    topic_templates=("{}", "Assunto: {}"),
    negators=words("não nunca jamais sem nem nada nenhum nenhuma"),
    cancellers=words("só apenas somente dúvida dúvidas"),
    contrasts=words("mas porém contudo embora entretanto exceto"),
    joiners=words("e"),
    abbreviations=words("sr sra dr aprox"),
    liking_verbs=words("gost ador odi odei detest amei amo"),
    sense_verbs=words("parec cheir fic"),
    endings=words("s es"),
    telling_words=words("bom boa bem mal"),
    part_marks=words("o a os as seu sua nosso nossa"),
    whole_marks=words("este esta esse essa deste desse"),
    copulas=words("é são era eram foi está estava veio"),
    vague=words(
        """coisa vez forma tempo dia noite semana ano momento lugar fim problema experiência visita
        gente pessoa esposa marido filho família amigo produto qualidade compra estrela parte"""
    ),
    review_columns=words("comentário comentários opinião resenha texto"),
    title_columns=words("título"),
    reply_columns=words("resposta"),
    themes=frozendict(
        atendimento=words("atendimento serviço funcionários atendente equipe"),
        espera=words("espera esperar fila demora lento"),
        preço=words("preço caro barato custo valor"),
        limpeza=words("limpeza limpo limpa sujo suja"),
        entrega=words("entrega prazo frete embalagem chegou"),
    ),
)
