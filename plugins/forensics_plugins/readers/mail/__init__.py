"""Mail: single messages, mailboxes and Outlook's files, each as its sender's own words."""
