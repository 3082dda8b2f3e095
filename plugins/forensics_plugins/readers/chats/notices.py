"""What WhatsApp itself writes under a sender's name."""

import re

_LEFT_TO_RIGHT = "\u200e"
_MARKS = re.compile("[\ufeff\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069]")
_DELETED = (
    "this message was deleted(?: by admin.{0,60})?|you deleted this message(?: as admin)?"
    "|diese nachricht wurde gelöscht|du hast diese nachricht gelöscht|se eliminó este mensaje"
    "|este mensaje fue eliminado|eliminaste este mensaje|ce message a été supprimé"
    "|vous avez supprimé ce message|questo messaggio è stato eliminato"
    "|hai eliminato questo messaggio|mensagem apagada|você apagou es[st]a mensagem"
    "|es[st]a mensagem foi (?:apagada|eliminada)|(?:apagou|eliminou) esta mensagem"
    "|dit bericht is verwijderd|(?:je|u) (?:hebt|heeft) dit bericht verwijderd|bu mesaj silindi"
    "|bu mesajı sildiniz|данное сообщение удалено|это сообщение удалено"
    "|вы удалили (?:данное|это) сообщение|ta wiadomość została usunięta|usunąłeś tę wiadomość"
    "|pesan ini (?:telah )?dihapus|anda (?:telah )?menghapus pesan ini|تم حذف هذه الرسالة"
    "|(?:لقد )?حذفت هذه الرسالة|הודעה זו נמחקה|מחקת את ההודעה הזו|यह मैसेज डिलीट कर दिया गया"
    "|这条消息已被删除|此訊息已刪除|このメッセージは削除されました|삭제된 메시지입니다"
    "|(?:det här|detta) meddelande[t]? (?:har raderats|raderades)|tämä viesti poistettiin"
)
_CALLS = (
    "missed (?:group )?(?:voice|video) call|verpasster (?:sprach|video)anruf"
    "|(?:video)?llamada (?:de voz )?perdida|appel (?:vocal|vidéo) manqué"
    "|chamada de (?:voz|vídeo) perdida|(?:video)?chiamata (?:vocale )?persa"
    "|gemiste (?:spraak|video)oproep|пропущенный (?:аудио|видео)звонок|cevapsız \\w+ arama"
)
_OMITTED = (
    "(?:image|video|audio|sticker|gif|document|contact card|video note) omitted"
    "|(?:bild|video|audio|sticker|gif|dokument|kontaktkarte) weggelassen"
    "|(?:imagen|imagem|v[ií]deo|[aá]udio|sticker|gif|documento) (?:omitid|ocultad)[oa]"
    "|(?:image|vidéo|audio|sticker|gif|document) (?:absente?|omise?|retiré|manquant)"
    "|(?:immagine|video|audio|sticker|gif|documento) omess[oa]"
    "|(?:afbeelding|video|audio|sticker|gif|document) weggelaten"
    "|ה(?:תמונה|סרטון|מדבקה|שמע) הושמטה?|لم يتم إدراج .{1,20}"
)
_WHOLE = re.compile(
    rf"(?i)(?:{_DELETED}|{_CALLS}|(?:.{{1,200}}\.\w{{2,4}} (?:• .{{1,20}})?)?(?:{_OMITTED})"
    r"|(?-i:null)|live location shared|waiting for this message.{0,40}"
    r"|messages (?:and calls|to this \w+).{0,30} end-to-end encrypt.{0,200}"
    r"|[^:\n]{1,20}: ?https://(?:maps\.google\.com/\?q=|foursquare\.com/v/)\S+)[.。]?"
    r"|(?s:(?-i:[^\W\da-z]{3,12}) ?:\n.*\(\d+ \w+\))"  # A poll, with its counts of votes.
)
_ATTACHMENT = re.compile(
    r"<(?![A-Za-z]+>)[^\W\d_][^<>\n]{2,200}>(?:\n|$)"
    r"|[^\n]{1,200}\.\w{2,5} (?:• [^\n<]{1,30})?<[^<>\n]{3,200}>(?:\n|$)"
    r"|(?:[A-Z]{3}-\d{8}-WA\d+\.\w* \([^()\n]{3,30}\)|(?P<file>[^\n]{1,200}\.\w{2,5}) "
    r"\((?i:file|datei|archivo|fichier|arquivo|ficheiro|bestand|dosya|файл|plik|bifogad|الملف|קובץ)"
    r"[^()\n]{3,20}\))(?:\n(?P=file))?(?:\n|$)"
)
_EDITED = re.compile(
    r"(?i)<(?=[^<>\n]{0,60}(?:edit|bearbeitet|modifi|bewerkt|düzenlendi|измен|редакт|edytow|تعديل"
    r"|נערכה|编辑|編輯|編集|수정|redig|muokat|\d{8}-))[^<>\n]{5,200}>$"
)
_PASTED = re.compile(r"(?m)^\[\d[^\[\]\n]{0,20}\d[:.]\d\d[^\[\]\n]{0,20}\] [^:\n]{1,60}: ")
"""The start of a message that was copied from a chat."""
_NOTICE = re.compile(
    r"\b(?:changed|created|added|removed|pinned|deleted|turned) (?:th|group|a |their|o[nf])"
)


def without_marks(text: str) -> str:
    """Less the invisible marks that set the direction of writing."""
    return text if text.isascii() else _MARKS.sub("", text)


def is_name(text: str) -> bool:
    """Whether what stands before a colon is a sender, or a notice that quotes a group's title."""
    quotes = sum(map(text.count, '"“”„«»'))
    return 0 < len(text) <= 80 and quotes % 2 == 0 and "\n" not in text and not _NOTICE.search(text)


def typed(body: str, *, ios: bool, attached: bool) -> str:
    """What the sender typed. iOS puts a left-to-right mark before its own words, in any language,
    and before the line of a message with something `attached`."""
    if ios and body.startswith(_LEFT_TO_RIGHT):
        return ""
    if ios and attached and _LEFT_TO_RIGHT in body:
        body = body.partition(_LEFT_TO_RIGHT)[0]
        body = re.sub(r"\A[^\n]{1,200}\.\w{2,5} (?:• )?\Z", "", body)
    body = without_marks(body).strip()
    if attachment := _ATTACHMENT.match(body):
        body = body[attachment.end() :]
    if body.endswith(">"):
        body = _EDITED.sub("", body)
    if _WHOLE.fullmatch(body):
        return ""
    if "[" in body:
        body = _PASTED.split(body, maxsplit=1)[0]
    if "> " in body:
        body = re.sub(r"(?m)^> .*\n?", "", body)
    return body.strip()
