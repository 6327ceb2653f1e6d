-- Group scores are keyed by name, and an outcome names its snapshot. What was judged before has none.
UPDATE attempts SET outcome = json_remove(
    json_set(
        outcome,
        '$.snapshot', '',
        '$.group_scores', json((
            SELECT json_group_object(value ->> '$.name', json(value -> '$.score'))
            FROM json_each(judgement, '$.groups')
        ))
    ),
    '$.version'
) WHERE outcome IS NOT NULL;
