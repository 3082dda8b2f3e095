"""The words that mail programs write into a message, in their users' languages.

Each is a regular expression, to be matched without regard to case.
"""

FIELDS = {
    "from": (
        "from|von|de|de la|da|van|från|fra|frá|od|от|от кого|отправитель|від|від кого|από|kimden"
        "|gönderen|lähettäjä|saatja|nuo|feladó|šalje|pošiljatelj|expeditor(?:ul)?|expéditeur"
        "|mittente|remitente|nadawca|dari|từ|จาก|من|מאת|از|प्रेषक|差出人|送信元|送信者|发件人"
        "|寄件者|寄件人|보낸 ?사람"
    ),
    "to": (
        "to|an|à|a|para|per a|aan|till?|do|komu|pre|prima|za|кому|до|προς|kime|alıcı|vastaanottaja"
        "|saaja|adressaat|kam|címzett|către|destinatar(?:ul)?|pour|adresat|kepada|đến|tới|ถึง|إلى"
        "|אל|به|प्रति|宛先|送信先|收件人|收件者|받는 ?사람"
    ),
    "copy": (
        r"b?cc|kopi[aeo]?(?: \(cc\))?|kópia|copie(?: à)?|copia|dw|копия|копія|κοιν\.|bilgi"
        "|másolat(?:ot kap)?|抄送|副本|참조|reply-to|antwort an|répondre à|importance"
    ),
    "sent": (
        "sent|gesendet|envoyé(?: le)?|enviad[oa]s?(?: el| em)?|inviato|verzonden|verstuurd|skickat"
        "|sendt|wysłan[oe]|odesláno|odoslané|poslano|отправлено|надіслано|відправлено|изпратено"
        "|στάλθηκε|gönderil(?:di|en)|gönderme tarihi|lähetetty|saadetud|elküldve|küldve|trimis"
        "|dikirim|terkirim|đã gửi|ส่ง|تاريخ الإرسال|تم الإرسال|נשלח|送信日時|发送时间|寄件日期"
        "|傳送時間|보낸 ?날짜"
    ),
    "date": (
        "date|d[aá]tum|dato|dat[aă]|fecha|дата|ημερομηνία|tarih|päivämäärä|päiväys|kuupäev|tanggal"
        "|ngày|วันที่|التاريخ|תאריך|تاریخ|दिनांक|日付|日時|日期|时间|날짜"
    ),
    "subject": (
        "subject|betreff|objet|sujet|asunto|assunto|assumpte|oggetto|onderwerp|ämne|emne|efni|temat?"
        "|p[řr]edm[ěe]t|naslov|zadeva|тема|относно|θέμα|konu|aihe|teema|tárgy|subiect(?:ul)?|subjek"
        "|perihal|chủ đề|เรื่อง|الموضوع|נושא|موضوع|विषय|件名|主题|主旨|제목"
    ),
}
"""The labels in the header block of a quoted message, by their role."""

WROTE = (
    r"\b(?:wrote|writes|schrieb|écrit|escribió|escriure|escreveu|scritto|schreef|geschreven"
    r"|skrev|skrifaði|napisa[łl]a?|pisze|napsala?|napísala?|zapisala?|kirjoitti|kirjutas|rašė"
    r"|rakstīja|írta|scris|yazdı|пишет|пише|(?:на)?писа(?:ла?|в)?|έγραψε|menulis|viết|كتب|כתבה?"
    r"|نوشت)\b|เขียนว่า|लिखा|写道|寫道|書きました|のメール|のメッセージ|작성"
)

EARLIER = (
    "origin|forward|ursprüng|weitergeleitet|transféré|réexpédié|transmis|oorspronk|doorgestuurd"
    "|reenviad|encaminhad|inoltrat|videresend|vidarebefordra|ursprunglig|op+rin+delig|opprinnelig"
    "|välitetty|edelleenlähetetty|alkuperäinen|przekaz|przesłana|oryginaln|p[řr]epos[íl]|původní"
    "|pôvodná|proslijeđen|izvorna|továbbított|eredeti|redirecționat|[iİ]letil|[iİ]leti başlangıcı"
    "|orijinal|исходное|пересла|пересыла|пересила|перенаправл|переадресов|αρχικό|προωθημένο"
    "|reply message|antwort nachricht"
    "|reply separator|diteruskan|pesan asli|chuyển tiếp|الأصلية|المعاد توجيهها"
    "|מקורית|שהועברה|元のメッセージ|転送|原始邮件|原始郵件|转发|轉寄|원본|전달된"
)
"""What a title calls the message below it: original or forwarded."""

MESSAGE = (
    "mess?a[gj]|mensa[gj]|mail|appointment|nachricht|bericht|besked|meddel|melding|mejl|viesti"
    "|wiadomo|zpráv|správ|poruk|üzenet|levél|leti|сообщени|письмо|повідомлен|листа|μήνυμα|pesan"
    "|thư|رسالة|הודעה|メッセージ|邮件|郵件|메시지|메일|separator|forwarded"
)

SENT_FROM = (
    "sent (?:from|via|with|using)|(?:get|download) (?=outlook|bluemail|typeapp)"
    "|gesendet (?:von|mit|über)|von (?=meinem|samsung|outlook|yahoo|unterwegs)"
    "|diese nachricht wurde von|envoyé (?:de|depuis|à partir|avec)"
    "|(?:télécharge[rz]|obtenir) (?=outlook)"
    "|enviad[oa] (?:desde|d[oae]|a partir|con|via|pelo)|(?:obtener|obter|baixe) (?=(?:o )?outlook)"
    "|inviato (?:da|dal|dallo|con)|(?:scarica|ottieni|hämta|hent|få|pobierz|hanki) (?=outlook)"
    "|(?:verstuurd|verzonden) (?:vanaf|vanuit|met|via)|skickat från|sendt fra|lähetetty"
    "|wysłan[eo] z|odesláno z|odoslané z|trimis de pe|poslano [si]z?|отправлено (?:с|из|со)"
    "|(?:надіслано|відправлено) з|получить (?=outlook)|(?:εστάλη|στάλθηκε) από|dikirim dari"
    "|(?:được|đã) gửi từ|ส่งจาก|أُ?رسلت من|تم الإرسال من|נשלח מ"
    "|发自|發自|从我的|從我的|获取|取得|나의"
)
DEVICE = (
    "i(?:phone|pad|pod|os)|android|blackberry|samsung|galaxy|huawei|xiaomi|xperia|pixel|nokia|htc"
    "|outlook|yahoo|gmail|aol|proton|windows|(?-i:Mail)|sparrow|spark|superhuman|typeapp|verizon"
    "|phone|mobil|tablet|handheld|device|handy|teléfono|móvil|celular|téléphone|телефон|手机|手機"
)
DEVICE_FIRST = (
    r"(?:iphone|ipad|android|galaxy|outlook)[^\n]{0,30}"
    "(?:から送信|を入手|を取得|에서 보냄|gönderildi|küldve|herunterladen|beziehen|downloaden)"
)

NOTICE = (
    "intended (?:recipient|only for|solely for|for the (?:sole |exclusive )?use)|named addressee"
    "|received this (?:e-?mail|message|communication|transmission) (?:in error|by mistake)"
    "|richtige adressat|irrtümlich erhalten|reçu ce (?:message|courriel|e-?mail) par erreur"
    "|ses destinataires|(?:recibido|recibe) este (?:mensaje|correo) por error|su destinatario"
    "|ricevuto quest[oa] \\w+ per errore|recebeu est[ae] [\\w-]+ por engano"
    "|bestemd voor de geadresseerde|получили (?:это|данное) \\w+ по ошибке"
)
LEGAL = (
    "confiden|privileg|prohibit|vertraulich|gestattet|interdit|riservat|vertrouwelijk|конфиденц"
    "|notify the sender"
)
ITSELF = f"{MESSAGE}|communication|transmission|information|correo|courriel"
"""A legal notice has a phrase of each of `NOTICE`, `LEGAL` and `ITSELF`."""

SERVICE_FOOTER = (
    r"you received this message because you|do you yahoo!\?|get your (?:free|private)[ ,].*(?:msn"
    r"|hotmail)|[\w.-]+ mailing list(?: --.*)?$|to unsubscribe.{0,80}(?:@|http|this (?:list|group))"
    "|this (?:e-?mail|message) has been (?:checked|scanned) for viruses|virus-free\\.\\s*www"
    "|please consider the environment before printing"
)
BANNER = (
    r"\W{0,4}(?:caution|warning|external(?: e-?mail)?)\W{1,4}this (?:e-?mail|message)"
    r" (?:originated|came|was sent|is) from (?:outside|an external)"
    r"|\[?(?:you|some people who received this message) don.t often get e-?mail from"
)
"""What the recipient's server puts above a message."""
