"""Exported chats, each read as one text for each message that a person wrote."""
