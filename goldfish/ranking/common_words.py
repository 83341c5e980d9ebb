"""Words that say little about a sentence's subject, by language.

Published stop lists will not do: made for search engines, they hold words such as "name".
"""

ENGLISH = """what whats which who whos whom whose where wheres when why how a about after again
all also am an and any anything are as at back be because been before being both but by can
could d did didn do does doesn doing don dont each earlier else even ever everything far for get
give go going good got had has have having he hello her here hey hi him his i if im in into is
isn it its ive just kind let ll m many may me might mine more most much must my myself need no
not now of oh ok okay on one only or other our out over please re really s shall she should so
some something sort still sure t than thank thanks that the their them then there these they
thing things think this those to too up us use ve very want was way we well were will with would
yes yet you your actually exactly anyway sorry wait list ask asked choose chose forget forgot
gave know knew mention mentioned pick picked recall remember remind repeat said say says see
talk talked talking tell told"""

LANGUAGES = (
    ENGLISH,
    # Spanish
    """qué cuál cuáles quién dónde cuándo cómo cuánto cuánta cuántos cuántas dime a al con de
    del el en era es esta estoy hay hola la las lo los me mi mis muy no para por recuerdas sabes
    se son soy su te tengo tiene tu un una y yo""",
    # French
    """quel quelle quels quelles qui quoi où quand comment combien pourquoi a ai au avec bonjour
    c ce d dans de des du elle en est et il j je l la le les m ma me mes moi mon ne pas pour qu
    que s sais se sont souviens suis sur t te tu un une vous""",
    # German
    """was wer wie wo wann warum welche welcher welches welchen woher wohin auf bin das dem den
    der die du ein eine einen es für habe hallo hat ich im in ist mein meine meinem meinen
    meiner mich mir mit nicht noch sie sind und viel viele von weißt zu""",
    # Italian
    """qual quale quali chi cosa dove quando come quanto quanti perché a che ciao con da del
    della di e ha ho i il in io la le lo mi mia miei mio non per ricordi si sono ti un una""",
    # Portuguese
    """qual quais quem onde quando como quanto quantos a as com da de do e em eu lembra me meu
    meus minha na não no o olá os para que se sou tem tenho um uma você""",
    # Dutch
    """wat wie waar wanneer hoe hoeveel waarom welk welke ben de een en hallo heb heeft het ik
    in is je met mij mijn niet nog op van voor weet zijn""",
    # Swedish, Danish and Norwegian
    """vad hvad hva vem hvem var hvor när hur hvordan vilken vilket hvilken är av det du en er
    ett har hej i jag jeg med mig min mina mit mitt och og på som""",
    # Polish
    """co kto gdzie kiedy jak jaki jaka jakie ile czy dlaczego cześć do i ja jest jestem ma mam
    mi mnie moja moje mój na nie się to w z""",
    # Russian and Ukrainian
    """что кто где когда как какой какая какое сколько почему що хто де коли як який яка в есть
    и мене меня мій мне моего моей моё мой мою моя на не привет с ты у это я""",
    # Turkish
    """ne nedir kim nerede nereli hangi kaç nasıl ben benim bir bu en mi var ve""",
    # Finnish
    """mikä mitä kuka missä milloin kuinka ei hei ja minä minulla minun olen on se""",
    # Indonesian
    """apa siapa mana kapan berapa adalah aku dan di ini itu ke saya yang""",
    # Greek
    """τι ποιος ποια ποιο πού πότε πώς είμαι είναι η και με μου ο στην στο το""",
    # Arabic
    """ما ماذا أين متى كيف كم هل أنا على في لدي من هو هي""",
    # Hindi
    """क्या कौन कहाँ कब कैसे और का की के को मुझे में मेरा मेरी मेरे मैं हूँ है हैं""",
)

# These go with any subject: "my favourite food" is not about "my favourite colour".
VAGUE = """call from favourite like love prefer best first last new old time today
full real own favorito favorita préféré préférée preferito preferita favoriete ulubiony любимый"""
# So do these, and a language often asks with one of them and answers with another.
NAMING = """name named called nombre llamo llama nom appelle heiße heißt nome chiamo chiama chamo
naam heet namn navn heter imię nazywam имя зовут nama नाम"""

# A question says "did I buy", where the answer said "I bought".
IRREGULAR = """become-became begin-began break-broke bring-brought build-built buy-bought
catch-caught child-children draw-drew drink-drank drive-drove eat-ate fall-fell feel-felt
find-found fly-flew grow-grew hold-held keep-kept leave-left lose-lost make-made meet-met pay-paid
ride-rode run-ran sell-sold send-sent sing-sang sleep-slept speak-spoke spend-spent swim-swam
take-took teach-taught wear-wore win-won write-wrote"""
