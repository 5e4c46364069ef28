import '@fontsource-variable/inter/wght.css'
import './styles/tokens.css'
import './styles/base.css'
import './components/components.css'
import { createRoot } from 'react-dom/client'
import { App } from './frame/App.tsx'

createRoot(document.getElementById('root')!).render(<App />)
