trompe_module(report USES core io results)
trompe_embed_bundle(trompe_report report_script report/main.ts)
trompe_embed_bundle(trompe_report report_style report/style.css)
