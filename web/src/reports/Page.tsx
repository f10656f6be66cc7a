// A page that the command would write to a file, in a frame where no script runs.

import { useEffect, useMemo } from "preact/hooks";

interface Props {
  title: string;
  html: string;
  onLoad?: (page: Document) => void;
}

export function Page({ title, html, onLoad }: Props) {
  const url = useMemo(() => URL.createObjectURL(new Blob([html], { type: "text/html" })), [html]);
  useEffect(() => () => URL.revokeObjectURL(url), [url]);
  const loaded = (event: Event) => {
    const page = (event.target as HTMLIFrameElement).contentDocument;
    if (page) onLoad?.(page);
  };
  return <iframe key={url} title={title} src={url} sandbox="allow-same-origin" onLoad={loaded} />;
}
