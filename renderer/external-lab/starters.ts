import type { ExternalLabState } from '../../shared/contract/external-lab.ts';

export const SAMPLE_LAB: ExternalLabState = {
  sample: true,
  files: [],
  script: `-- A stage points at files. It holds none itself.
create stage landing url = 's3://shop/orders/';
list @landing;

-- Files can be queried by position, with no table.
select $1, $4, $5 from @landing limit 3;

-- An external table is a definition and a list of files.
create external table orders (
  order_key number as (value:c1::number),
  price number(12,2) as (value:c4::number(12,2)),
  ordered_on date as (parse_json(value):c5::date),
  file_name varchar as metadata$filename
)
location = @landing
file_format = (type = csv);

select * from orders limit 3;

-- A fourth file arrives. Does the table see it?
-- upload: orders/2026-03-04.csv.gz
select count(*) from orders;

alter external table orders refresh;
select count(*) from orders;

-- The other way: load the rows, and store them twice.
create table loaded (order_key number, price number(12,2));
copy into loaded from (select $1, $4 from @landing);
select count(*), sum(price) from loaded;
`,
};

/** For files that the lab knows nothing about. */
export const FOLDER_LAB: ExternalLabState = {
  sample: false,
  files: [],
  script: `-- Snowflake guesses nothing. These are its defaults:
-- change those that do not fit your files.
create file format my_format type = csv
  skip_header = 0
  field_delimiter = ','
  field_optionally_enclosed_by = none
  skip_blank_lines = false;

create stage landing url = 's3://my-bucket/'
  file_format = my_format;
list @landing;
select $1, $2, $3 from @landing limit 5;

create external table my_files (
  first_field varchar as (value:c1::varchar),
  file_name varchar as metadata$filename
)
location = @landing
file_format = (format_name = my_format);

select * from my_files limit 5;
select count(*) from my_files;
`,
};
