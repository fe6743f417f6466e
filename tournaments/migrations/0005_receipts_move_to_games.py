from django.db import migrations

# The key of a request with no id in its path gets a scope, as the same key may be stored for `POST /games`.
COPY = """
    INSERT INTO games_receipt (player_id, scope, "key", fingerprint, subject, created_at)
    SELECT player_id, COALESCE(NULLIF(scope, ''), 'tournaments'), "key", fingerprint, tournament_id, created_at
    FROM tournaments_receipt
"""


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0004_moderators_from_1_0_0"),
        ("games", "0020_receipts_for_any_subject"),
    ]

    operations = [migrations.RunSQL(COPY), migrations.DeleteModel("Receipt")]
