"""The operators' read-only view of the log."""

from assistant.backoffice.audit_log.pages import AuditLogAdmin
