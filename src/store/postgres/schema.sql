-- Ids are unsigned 64-bit numbers, stored with the same bits as bigint.
-- JSON is text, so that a record comes back exactly as it was written.

-- From PostgreSQL 15 on, only a database's owner may create tables in the schema public.
-- A schema that is named after the role comes first in the default search path.
DO $$ BEGIN
    IF has_schema_privilege(current_schema(), 'CREATE') THEN
        RETURN;
    ELSIF has_database_privilege(current_database(), 'CREATE') THEN
        CREATE SCHEMA IF NOT EXISTS AUTHORIZATION CURRENT_USER;
    END IF;
    IF has_schema_privilege(current_schema(), 'CREATE') IS NOT TRUE THEN
        RAISE 'the role may not create tables. Have the database''s owner run: GRANT USAGE, CREATE ON SCHEMA % TO %',
            quote_ident(coalesce(current_schema(), 'public')), quote_ident(current_user);
    END IF;
END $$;

CREATE TABLE tercio_layout (version bigint NOT NULL);

CREATE TABLE tercio_scopes (
    guild bigint NOT NULL,
    war bigint NOT NULL,
    revision bigint NOT NULL,
    wake_at bigint,
    PRIMARY KEY (guild, war)
);
CREATE INDEX ON tercio_scopes (wake_at) WHERE wake_at IS NOT NULL;

CREATE TABLE tercio_records (
    guild bigint NOT NULL,
    war bigint NOT NULL,
    name text COLLATE "C" NOT NULL,
    json text NOT NULL,
    PRIMARY KEY (guild, war, name),
    FOREIGN KEY (guild, war) REFERENCES tercio_scopes ON DELETE CASCADE
);

CREATE TABLE tercio_log (
    guild bigint NOT NULL,
    war bigint NOT NULL,
    number bigint NOT NULL,
    subjects bigint[] NOT NULL,
    json text NOT NULL,
    before_images text,
    PRIMARY KEY (guild, war, number),
    FOREIGN KEY (guild, war) REFERENCES tercio_scopes ON DELETE CASCADE
);

-- The log's index by subject. It keeps the subjects of an entry that was replaced.
CREATE TABLE tercio_mentions (
    guild bigint NOT NULL,
    war bigint NOT NULL,
    subject bigint NOT NULL,
    number bigint NOT NULL,
    PRIMARY KEY (guild, war, subject, number),
    FOREIGN KEY (guild, war) REFERENCES tercio_scopes ON DELETE CASCADE
);

CREATE TABLE tercio_interactions (
    guild bigint NOT NULL,
    war bigint NOT NULL,
    id bigint NOT NULL,
    seen_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (guild, war, id)
);
