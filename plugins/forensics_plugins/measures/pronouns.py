"""Personal, possessive and reflexive pronouns. Forms that are mostly articles are left in."""

PRONOUNS = {
    "en": """i me my mine myself we us our ours ourselves you your yours yourself yourselves thou
        thee thy thine thyself ye he him his himself she her hers herself it its itself they them
        their theirs themselves""",
    "de": """ich mich mir du dich dir er ihn ihm sie ihr es wir uns euch ihnen sich mein meine
        meinem meinen meiner meines dein deine deinem deinen deiner deines sein seine seinem seinen
        seiner seines ihre ihrem ihren ihrer ihres unser unsere unserem unseren unserer unseres euer
        eure eurem euren eurer eures""",
    "es": """yo me mí conmigo tú te ti contigo vos usted ustedes él ella ello le les se consigo
        nosotros nosotras nos vosotros vosotras os ellos ellas mi mis tu tus su sus mío mía míos
        mías tuyo tuya tuyos tuyas suyo suya suyos suyas nuestro nuestra nuestros nuestras vuestro
        vuestra vuestros vuestras""",
    "fr": """je j me m moi tu te toi il elle lui se soi nous vous ils elles eux leur leurs mon ma
        mes ton ta tes son sa ses notre nos votre vos mien mienne miens miennes tien tienne tiens
        tiennes sien sienne siens siennes nôtre nôtres vôtre vôtres""",
    "it": """io me mi tu te ti egli ella esso essa lui lei noi ci voi vi essi esse loro sé si mio
        mia miei mie tuo tua tuoi tue suo sua suoi sue nostro nostra nostri nostre vostro vostra
        vostri vostre""",
    "la": """ego me mei mihi mecum tu te tui tibi tecum nos nobis nostri nostrum vos vobis vestri
        vestrum uos uobis se sese sui sibi secum is ea id eius ei eum eam eo ii eae eorum earum eis
        iis eos eas meus mea meum meae meo meam meos meas meis meorum mearum tuus tua tuum tuae tuo
        tuam tuos tuas tuis tuorum tuarum suus sua suum suae suo suam suos suas suis suorum suarum
        noster nostra nostrae nostro nostram nostros nostras nostris nostrorum nostrarum vester
        vestra vestrae vestro vestram vestros vestras vestris vestrorum vestrarum uester uestra
        uestrae uestri uestro uestram uestrum uestros uestras uestris uestrorum uestrarum""",
    "nl": """ik mij me mijn jij je jou jouw u uw gij ge hij hem zijn zij ze haar wij we ons onze
        jullie hen hun zich""",
    "pl": """ja mnie mi mną ty ciebie cię tobie ci tobą on jego go niego jemu mu niemu nim ona jej
        niej ją nią ono je my nas nam nami wy was wam wami oni one ich nich im nimi siebie sobie
        sobą mój moja moje moi mojego mojej mojemu moim moją moich moimi twój twoja twoje twoi
        twojego twojej twojemu twoim twoją twoich twoimi swój swoja swoje swoi swojego swojej
        swojemu swoim swoją swoich swoimi nasz nasza nasze nasi naszego naszej naszemu naszym naszą
        naszych naszymi wasz wasza wasze wasi waszego waszej waszemu waszym waszą waszych
        waszymi""",
}
