"""Registers the pages."""

from django.contrib import admin
from django.contrib.auth.models import Group, User

from assistant.backoffice.access import AuditedGroupAdmin, AuditedUserAdmin
from assistant.backoffice.approvals import ApprovalAdmin
from assistant.backoffice.audit_log import AuditLogAdmin
from assistant.backoffice.conversations import ConversationAdmin
from assistant.backoffice.model_status import ModelStatusAdmin
from assistant.backoffice.rules import RulesAdmin
from assistant.backoffice.uploads import UploadAdmin
from assistant.backoffice.wording import WordingAdmin
from assistant.models import Conversation, Entry, Request, Rules, Spending, Upload, Wording

admin.site.unregister([User, Group])
admin.site.register(User, AuditedUserAdmin)
admin.site.register(Group, AuditedGroupAdmin)
admin.site.register(Request, ApprovalAdmin)
admin.site.register(Conversation, ConversationAdmin)
admin.site.register(Entry, AuditLogAdmin)
admin.site.register(Upload, UploadAdmin)
admin.site.register(Rules, RulesAdmin)
admin.site.register(Wording, WordingAdmin)
admin.site.register(Spending, ModelStatusAdmin)
