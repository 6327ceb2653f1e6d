-- Group scores are keyed by name, and an outcome names its snapshot. What was judged before snapshots
-- keeps its problem's old fingerprint, which names none.
UPDATE attempts SET outcome = json_remove(
    json_set(
        outcome,
        '$.snapshot', outcome ->> '$.version',
        '$.group_scores', json((
            SELECT json_group_object(value ->> '$.name', json(value -> '$.score'))
            FROM json_each(judgement, '$.groups')
        ))
    ),
    '$.version'
) WHERE outcome IS NOT NULL;
