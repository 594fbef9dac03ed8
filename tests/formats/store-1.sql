-- A store in format 1, as SQL. Never edit it.
PRAGMA foreign_keys = OFF;
PRAGMA application_id = 1297238351;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE contests (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    started TEXT NOT NULL DEFAULT (datetime()),
    terms TEXT NOT NULL,
    commitment TEXT NOT NULL,
    plan TEXT NOT NULL,
    closed INTEGER NOT NULL DEFAULT FALSE
);
INSERT INTO "contests" VALUES(1,'2027-01-02 13:16:36','{"title":"Format 1","entrants":[{"name":"forward","program":"forward"},{"name":"random","program":"random"}],"levels":[{"edition":"2011","options":"-tl 3 -ls 1"},{"edition":"2011","options":"-tl 3","file":{"path":"flat.txt","text":"--------------------\n--------------------\n-M--------g-------F-\nXXXXXXXXXXXXXXXXXXXX\n"}}],"scoring":"wins","clock":{"budget_us":5000000,"first_budget_us":1000000,"late":"forfeit","allowed_misses":0},"noise":0.1,"stall_limit":null,"look_ahead":false,"quota":null,"secret":"1db8d8057538758bc91ae1f201c8e7b3f9d7af724d18f8cf2af1b76f857d7db4"}','f319827d5d9d40635ca39700e4499ba45e9353d182a302529f0d61f07490a501','d7336692cc6de3875e2679d3e82102ad946252e103b7f96a2639b5a94fefb5ba',1);
CREATE TABLE entrants (
    contest INTEGER NOT NULL REFERENCES contests,
    entrant INTEGER NOT NULL,
    token TEXT NOT NULL,
    built INTEGER,
    build_log TEXT NOT NULL DEFAULT '',
    answer_times TEXT NOT NULL DEFAULT '{}',
    PRIMARY KEY (contest, entrant)
);
INSERT INTO "entrants" VALUES(1,0,'ee8e710b4b3a4880ba1e6a89dc761355',NULL,'','{"9":3,"10":6,"11":1,"12":50,"13":7,"14":1,"15":1,"20":1,"23":2,"25":1,"28":1,"33":1,"43":1,"44":1,"47":1,"49":1,"65":1,"79":1}');
INSERT INTO "entrants" VALUES(1,1,'72c10e5bd89041c286f0bd09d43ef826',NULL,'','{"10":18,"11":1,"12":14,"13":5,"14":14,"15":1,"16":2,"17":3,"23":1,"24":1,"25":1,"27":1,"28":2,"29":2,"30":1,"31":1,"32":1,"33":1,"35":1,"43":1,"51":1,"52":1,"54":1,"56":1,"57":1,"59":1,"67":1,"69":1,"77":1,"85":1,"97":1,"113":1,"1183":1,"3455":1,"4031":1,"7679":1}');
CREATE TABLE evidence (
    game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    keys BLOB NOT NULL,
    answer_us BLOB NOT NULL,
    unanswered BLOB NOT NULL,
    output TEXT NOT NULL,
    paths TEXT NOT NULL,
    grids TEXT NOT NULL,
    best_keys BLOB,
    best_result TEXT
);
INSERT INTO "evidence" VALUES(1,X'1A1A1A1A1A1A1A1A1A1A1A1A1A121A0A1A1A1A0E161A1A1A1A081A1A121A1A1A1A1A1B1A1A171A1A1A1A1A12',X'410000000F0000000D0000000C0000000C0000000C0000000C0000000D0000000C0000000C0000000C0000000C0000000C0000000C0000000C0000000C0000000C0000000C0000000C0000000C0000000C0000000C0000000C0000000C0000000C0000000C0000000D0000000C0000000C0000000C0000000C0000000C0000000C0000000C0000000C0000000C0000000C0000000C0000000C0000000C0000000C0000000C0000000C0000000C000000',X'','[]','[]','[]',NULL,NULL);
INSERT INTO "evidence" VALUES(2,X'1A08121A1A1A1A141A1A1A1A1A1A1A15121A1A1A1A1A1A1A1A1A1A1A1A1A181A1A121A1A1A',X'310000000D0000000C0000000C0000000C000000170000000D0000000C0000000C0000000C0000000C0000000C0000000C0000002F0000000A000000140000000E0000000C0000000A0000000D0000000B0000000A0000000900000009000000090000000D0000000C0000002C0000002B0000000A0000004F0000000A0000000A0000001C000000210000001700000019000000',X'','[]','[]','[]',NULL,NULL);
INSERT INTO "evidence" VALUES(3,X'2C27371F26323C2439273D0B3C1D3A0A203A080E162329322308200A222E070630241B01321719210B101307',X'330000000D0000000D0000000C0000000C0000000C0000000C0000000C0000000C0000000C0000000C0000000C0000000C0000000C0000000B0000000A0000000A0000000A0000000A0000000D0000000C0000000A0000000A0000000A0000000A0000000D0000000C0000000A0000000A0000000A0000000A0000002B0000000E000000600000000A0000000A0000000A000000170000000D00000070000000230000000A0000000A0000000A000000',X'','[]','[]','[]',NULL,NULL);
INSERT INTO "evidence" VALUES(4,X'2C08371F26323C1439273D0B3C1D3A15203A0808042329322322200A1A2E180630241E01323719210B101307',X'20000000420000001E000000100000003B00000036000000110000000E000000340000001B000000540000000C0000001D000000110000000E0000000E0000000E0000000E0000000E0000000E000000100000000E0000000E000000820F0000110000000E0000000E0000000E0000000E0000000F00000018000000FD1D00004D0000001D00000045000000600D00008F04000038000000390000001F0000001C000000210000001C00000019000000',X'','[]','[]','[]',NULL,NULL);
INSERT INTO "evidence" VALUES(5,X'1A1A1A1A1A1A1A1A1A1A1A1A1A1A1A1A1A121A1A1A1A1A1A1A1A1A1A1A',X'220000000F0000000C0000006D070000260000000C0000000B0000000C0000000B0000000C0000000B0000000B0000000C0000000B0000000C0000000B0000000B0000000C0000000A000000320000000B0000000A0000000A000000090000000900000009000000090000000900000009000000',X'','[]','[]','[]',NULL,NULL);
CREATE TABLE games (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    played TEXT NOT NULL DEFAULT (datetime()),
    machine TEXT NOT NULL,
    contest INTEGER REFERENCES contests,
    entrant INTEGER,
    level INTEGER,
    agent TEXT NOT NULL,
    casual_level TEXT,
    casual_bytes INTEGER,
    verdict TEXT NOT NULL,
    checksum TEXT NOT NULL,
    UNIQUE (contest, entrant, level)
);
INSERT INTO "games" VALUES(1,'2027-01-02 13:16:36','mariod 0.1.0 (release, linux, x86_64) on AMD EPYC',1,0,0,'forward',NULL,NULL,'{"result":{"outcome":"out_of_time","score":643.0,"tally":{"status":"dead","size":"fire","distance":389.0,"cells":24,"time_left":0,"time_spent":3,"coins":9,"kills":{"total":1,"stomp":0,"fire":1,"shell":0},"mushrooms":0,"green_mushrooms":0,"flowers":0,"hidden_blocks":0,"collisions":0,"reward":-369,"level_length":256,"totals":{"coins":256,"hidden_blocks":0,"creatures":46},"mushrooms_released":0,"flowers_released":0},"ticks":45,"clock":{"budget_us":5000000,"first_budget_us":1000000,"late":"forfeit","allowed_misses":0},"missed_ticks":0,"doubtful_ticks":0,"answer_times":{"count":44,"mean_us":13.728,"max_us":65}},"cause":"out_of_time","detail":"","practice":null}','959d873bfcd03242ff8555c7afee6d5f');
INSERT INTO "games" VALUES(2,'2027-01-02 13:16:36','mariod 0.1.0 (release, linux, x86_64) on AMD EPYC',1,0,1,'forward',NULL,NULL,'{"result":{"outcome":"won","score":1422.0,"tally":{"status":"won","size":"fire","distance":288.0,"cells":18,"time_left":0,"time_spent":2,"coins":0,"kills":{"total":1,"stomp":0,"fire":1,"shell":0},"mushrooms":0,"green_mushrooms":0,"flowers":0,"hidden_blocks":0,"collisions":0,"reward":1023,"level_length":20,"totals":{"coins":0,"hidden_blocks":0,"creatures":1},"mushrooms_released":0,"flowers_released":0},"ticks":38,"clock":{"budget_us":5000000,"first_budget_us":1000000,"late":"forfeit","allowed_misses":0},"missed_ticks":0,"doubtful_ticks":0,"answer_times":{"count":37,"mean_us":19.843,"max_us":79}},"cause":null,"detail":"","practice":null}','b8a732eeec5029dbf6bfa63d63c00b19');
INSERT INTO "games" VALUES(3,'2027-01-02 13:16:36','mariod 0.1.0 (release, linux, x86_64) on AMD EPYC',1,1,0,'random',NULL,NULL,'{"result":{"outcome":"out_of_time","score":184.0,"tally":{"status":"dead","size":"fire","distance":74.0,"cells":4,"time_left":0,"time_spent":3,"coins":0,"kills":{"total":1,"stomp":0,"fire":1,"shell":0},"mushrooms":0,"green_mushrooms":0,"flowers":0,"hidden_blocks":0,"collisions":0,"reward":-513,"level_length":256,"totals":{"coins":256,"hidden_blocks":0,"creatures":46},"mushrooms_released":0,"flowers_released":0},"ticks":45,"clock":{"budget_us":5000000,"first_budget_us":1000000,"late":"forfeit","allowed_misses":0},"missed_ticks":0,"doubtful_ticks":0,"answer_times":{"count":44,"mean_us":18.413,"max_us":112}},"cause":"out_of_time","detail":"","practice":null}','eccf762f44b95db35e36da5a5b4d5404');
INSERT INTO "games" VALUES(4,'2027-01-02 13:16:36','mariod 0.1.0 (release, linux, x86_64) on AMD EPYC',1,1,1,'random',NULL,NULL,'{"result":{"outcome":"out_of_time","score":178.0,"tally":{"status":"dead","size":"fire","distance":68.0,"cells":4,"time_left":0,"time_spent":3,"coins":0,"kills":{"total":1,"stomp":0,"fire":1,"shell":0},"mushrooms":0,"green_mushrooms":0,"flowers":0,"hidden_blocks":0,"collisions":0,"reward":-513,"level_length":20,"totals":{"coins":0,"hidden_blocks":0,"creatures":1},"mushrooms_released":0,"flowers_released":0},"ticks":45,"clock":{"budget_us":5000000,"first_budget_us":1000000,"late":"forfeit","allowed_misses":0},"missed_ticks":0,"doubtful_ticks":0,"answer_times":{"count":44,"mean_us":396.491,"max_us":7677}},"cause":"out_of_time","detail":"","practice":null}','ae14c20fd3b77a1ff72350c2aa2070ee');
INSERT INTO "games" VALUES(5,'2027-01-02 13:16:40','mariod 0.1.0 (release, linux, x86_64) on AMD EPYC',NULL,NULL,NULL,'127.0.0.1:46228','{"edition":"2009","options":"-tl 2"}',1350,'{"result":{"outcome":"out_of_time","score":261.9058837890625,"tally":{"status":"dead","size":"fire","distance":261.90588,"cells":15,"time_left":0,"time_spent":2,"coins":0,"kills":{"total":0,"stomp":0,"fire":0,"shell":0},"mushrooms":0,"green_mushrooms":0,"flowers":0,"hidden_blocks":0,"collisions":0,"reward":-513,"level_length":320,"totals":{"coins":0,"hidden_blocks":0,"creatures":0},"mushrooms_released":0,"flowers_released":0},"ticks":30,"clock":{"budget_us":42000,"first_budget_us":1000000,"late":"hold","allowed_misses":0},"missed_ticks":0,"doubtful_ticks":0,"answer_times":{"count":29,"mean_us":79.59,"max_us":1901}},"cause":"out_of_time","detail":"","practice":null}','5369b05779e5932b2a714219693e440e');
CREATE INDEX contests_by_plan ON contests (plan);
CREATE INDEX casual_games ON games (casual_bytes) WHERE casual_bytes IS NOT NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('contests',1);
INSERT INTO "sqlite_sequence" VALUES('games',5);
COMMIT;
