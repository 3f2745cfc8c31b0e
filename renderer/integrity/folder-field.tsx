import { PathField } from '../snowflake/fields.tsx';

interface FolderFieldProps {
  name: string;
  label: string;
  required?: boolean;
}

export function FolderField({ name, label, required = false }: FolderFieldProps) {
  return (
    <div className="integrity-field">
      <PathField
        {...{ name, label, required }}
        placeholder="The whole path"
        pick={{ title: label, folder: true }}
      />
    </div>
  );
}
