-- Ends a lease that has run out, and says whether the server is gone. Its time alone does not
-- settle that: a renewal may have begun in time and not be committed yet. Deleting the row waits
-- for such a renewal, and makes any later one fail.
CREATE FUNCTION rigcast.is_gone(server bigint) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM rigcast.servers WHERE id = server AND expires_at <= now();
  RETURN NOT EXISTS (SELECT FROM rigcast.servers WHERE id = server);
END $$;

-- A function, so that it sees a server that joined while the calling statement waited.
CREATE FUNCTION rigcast.address_of(server bigint) RETURNS bytea LANGUAGE plpgsql AS $$
BEGIN
  RETURN (SELECT address FROM rigcast.servers WHERE id = server);
END $$;

-- Returns the name's row as it then is, with no owner unless that one's lease runs. Returns nothing
-- for a name that is unused and stays so. `held` is the epoch that the caller holds, or 0.
CREATE FUNCTION rigcast.claim(rig_name bytea, me bigint, held bigint, even_unused boolean)
RETURNS SETOF rigcast.rigs LANGUAGE plpgsql AS $$
DECLARE
  r rigcast.rigs;
BEGIN
  -- Most calls only ask who the owner is, and need not wait behind its appends.
  RETURN QUERY SELECT rigs.* FROM rigcast.rigs JOIN rigcast.servers ON id = owner
    WHERE name = rig_name AND expires_at > now() AND (owner <> me OR epoch = held);
  IF FOUND THEN RETURN; END IF;

  LOOP
    SELECT * INTO r FROM rigcast.rigs WHERE name = rig_name FOR UPDATE;
    EXIT WHEN FOUND;
    IF NOT even_unused THEN RETURN; END IF;
    INSERT INTO rigcast.rigs (name) VALUES (rig_name) ON CONFLICT DO NOTHING;
  END LOOP;

  IF rigcast.is_gone(r.owner) THEN
    IF r.revision = 0 AND NOT even_unused THEN RETURN; END IF;
    r.owner := NULL;
  END IF;
  IF coalesce(r.owner, me) = me
     AND EXISTS (SELECT FROM rigcast.servers WHERE id = me AND expires_at > now()) THEN
    -- This commit waits for the standbys, and so for all that was written before it. After a
    -- restart the primary shows rows that they have not received.
    UPDATE rigcast.rigs SET owner = me, epoch = nextval('rigcast.epochs') WHERE name = rig_name
      RETURNING * INTO r;
  END IF;
  RETURN NEXT r;
END $$;

CREATE FUNCTION rigcast.release(rig_name bytea, me bigint, held bigint) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  UPDATE rigcast.rigs SET owner = NULL, epoch = NULL
    WHERE name = rig_name AND owner = me AND epoch = held;
  IF FOUND THEN
    DELETE FROM rigcast.rigs WHERE name = rig_name AND revision = 0;
  END IF;
END $$;

CREATE FUNCTION rigcast.put_document(its_name bytea, its_text bytea, expected bigint)
RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  IF expected = 0 THEN
    INSERT INTO rigcast.documents VALUES (its_name, 1, its_text) ON CONFLICT DO NOTHING;
  ELSE
    UPDATE rigcast.documents SET version = version + 1, text = its_text
      WHERE name = its_name AND version = expected;
  END IF;
  RETURN FOUND;
END $$;

-- An ordinary role sees that a standby is there, but not its state. Then the setting tells how
-- many of them a commit waits for.
CREATE FUNCTION rigcast.standbys(OUT synchronous bigint, OUT total bigint) LANGUAGE plpgsql AS $$
DECLARE
  names text := trim(current_setting('synchronous_standby_names'));
  awaited bigint := CASE WHEN names = '' THEN 0
    ELSE coalesce(substring(lower(names) FROM '^(?:any|first)?\s*(\d+)\s*\(')::bigint, 1) END;
BEGIN
  SELECT least(awaited, count(*) FILTER (WHERE coalesce(sync_state, 'sync') IN ('sync', 'quorum'))),
         count(*)
    INTO synchronous, total FROM pg_stat_replication WHERE state IS DISTINCT FROM 'backup';
END $$;

