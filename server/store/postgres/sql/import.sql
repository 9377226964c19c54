-- An import gathers its rows in temporary tables, which lock nothing and go with its connection.
-- One statement then makes them all rigs.

CREATE FUNCTION rigcast.begin_import() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  CREATE TEMP TABLE new_rigs (LIKE rigcast.rigs INCLUDING DEFAULTS);
  CREATE TEMP TABLE new_entries (rig bytea, kind bigint, revision bigint, cost bigint, bytes bytea);
  CREATE TEMP TABLE new_requests (place serial, rig bytea, id bytea, made_at bigint, result bytea);
  CREATE TEMP TABLE new_uses (LIKE rigcast.uses);
  ALTER TABLE pg_temp.new_entries ALTER bytes SET STORAGE EXTERNAL;
END $$;

-- Fails unless each rig can take its name without a revision going back. What is only the trace of
-- a deleted rig gives way to whatever the database has.
CREATE FUNCTION rigcast.require_names_free() RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  clash record;
BEGIN
  FOR clash IN SELECT name, old.live, old.revision >= new.revision AS is_ahead, new.live AS is_wanted
    FROM pg_temp.new_rigs new JOIN rigcast.rigs old USING (name)
    WHERE old.live OR old.revision >= new.revision OR NOT rigcast.is_gone(old.owner) ORDER BY name
  LOOP
    IF clash.is_wanted THEN
      RAISE 'a name is taken' USING DETAIL = encode(clash.name, 'escape'),
        ERRCODE = CASE WHEN clash.live THEN 'RC006' WHEN clash.is_ahead THEN 'RC007' ELSE 'RC008' END;
    END IF;
    DELETE FROM pg_temp.new_rigs WHERE name = clash.name;
  END LOOP;
END $$;

-- `shares` is the whole new text of that document, or null to leave it.
CREATE FUNCTION rigcast.finish_import(document bytea, shares bytea, shares_version bigint)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  names bytea[];
  added bigint;
BEGIN
  INSERT INTO rigcast.rigs (name) SELECT name FROM pg_temp.new_rigs ORDER BY name
    ON CONFLICT (name) DO UPDATE SET owner = rigs.owner;
  PERFORM rigcast.require_names_free();
  names := ARRAY(SELECT name FROM pg_temp.new_rigs);

  DELETE FROM rigcast.uses WHERE rig = ANY (names);
  WITH stale AS (DELETE FROM rigcast.entries WHERE rig = ANY (names) RETURNING length(bytes) AS size)
  SELECT -coalesce(sum(rigcast.room(size)), 0) INTO added FROM stale;
  added := added
    + (SELECT coalesce(sum(rigcast.write_entry(rig, kind, revision, cost, bytes)), 0)
       FROM pg_temp.new_entries)
    + (SELECT coalesce(sum(rigcast.write_request(rig, id, made_at, result)), 0)
       FROM (SELECT * FROM pg_temp.new_requests WHERE rig = ANY (names) ORDER BY place) AS in_order);

  -- This comes late, since loads wait for the lock that it takes.
  PERFORM rigcast.require_places((SELECT count(*) FROM pg_temp.new_rigs WHERE live));
  PERFORM rigcast.use_asset(rig, until, hash)
    FROM (SELECT * FROM pg_temp.new_uses ORDER BY hash) AS in_order;
  PERFORM rigcast.take_room(added, false);
  UPDATE rigcast.rigs SET owner = NULL, epoch = NULL, revision = new.revision, live = new.live,
    oldest = new.oldest, first_kept = new.first_kept, history_bytes = new.history_bytes,
    summary = new.summary
    FROM pg_temp.new_rigs new WHERE rigs.name = new.name;
  IF shares IS NOT NULL AND NOT rigcast.put_document(document, shares, shares_version) THEN
    RAISE 'the shares have changed' USING ERRCODE = 'RC009';
  END IF;
END $$;
