"""Registers the pages."""

from django.contrib import admin
from django.contrib.auth.models import Group, User

from assistant import models
from assistant.backoffice.access.accounts import AuditedGroupAdmin, AuditedUserAdmin
from assistant.backoffice.access.tokens import AccessTokenAdmin
from assistant.backoffice.approvals import ApprovalAdmin
from assistant.backoffice.audit_log.pages import AuditLogAdmin
from assistant.backoffice.connections import ConnectionAdmin
from assistant.backoffice.dashboard.pages import DashboardAdmin
from assistant.backoffice.hours import HoursAdmin
from assistant.backoffice.inbox.pages import ConversationAdmin
from assistant.backoffice.inbox.saved_replies import SavedReplyAdmin
from assistant.backoffice.inbox.tags import TagAdmin
from assistant.backoffice.knowledge.articles import ArticleAdmin
from assistant.backoffice.knowledge.examples import ExampleAdmin
from assistant.backoffice.knowledge.gaps import GapAdmin
from assistant.backoffice.knowledge.skills import SkillAdmin
from assistant.backoffice.model_status import ModelStatusAdmin
from assistant.backoffice.order_desk.pages import OrderDeskAdmin
from assistant.backoffice.outbox import OutboxAdmin
from assistant.backoffice.rights.customers import CustomerRightsAdmin
from assistant.backoffice.rights.retention import RetentionAdmin
from assistant.backoffice.rules import RulesAdmin
from assistant.backoffice.tool_servers.pages import ToolServerAdmin
from assistant.backoffice.uploads import UploadAdmin
from assistant.backoffice.vouchers import VoucherAdmin
from assistant.backoffice.withdrawals import WithdrawalAdmin
from assistant.backoffice.wording import WordingAdmin
from assistant.backoffice.your_site import YourSiteAdmin
from orders.models import Connection, Customer, Order, Voucher

admin.site.unregister([User, Group, Customer, Order])
admin.site.register(User, AuditedUserAdmin)
admin.site.register(Group, AuditedGroupAdmin)
admin.site.register(models.AccessToken, AccessTokenAdmin)
admin.site.register(models.Request, ApprovalAdmin)
admin.site.register(Order, OrderDeskAdmin)
admin.site.register(Voucher, VoucherAdmin)
admin.site.register(models.Withdrawal, WithdrawalAdmin)
admin.site.register(models.Mail, OutboxAdmin)
admin.site.register(models.Conversation, ConversationAdmin)
admin.site.register(models.Dashboard, DashboardAdmin)
admin.site.register(models.SavedReply, SavedReplyAdmin)
admin.site.register(models.Tag, TagAdmin)
admin.site.register(models.Entry, AuditLogAdmin)
admin.site.register(models.Article, ArticleAdmin)
admin.site.register(models.Gap, GapAdmin)
admin.site.register(models.Upload, UploadAdmin)
admin.site.register(models.Rules, RulesAdmin)
admin.site.register(Connection, ConnectionAdmin)
admin.site.register(models.ToolServer, ToolServerAdmin)
admin.site.register(models.Hours, HoursAdmin)
admin.site.register(models.Retention, RetentionAdmin)
admin.site.register(Customer, CustomerRightsAdmin)
admin.site.register(models.Wording, WordingAdmin)
admin.site.register(models.StoredSkill, SkillAdmin)
admin.site.register(models.YourSite, YourSiteAdmin)
admin.site.register(models.Example, ExampleAdmin)
admin.site.register(models.Spending, ModelStatusAdmin)
